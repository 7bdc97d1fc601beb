#pragma once

#include <map>
#include <string>

#include "checker/checker.h"

namespace termos::reference {

struct Share {
  std::int64_t pass = 0;
  std::int64_t fail = 0;
};

/// The text under which sharesOf keeps the group with these roles and values.
std::string groupName(const std::vector<Value>& values);

/// The groups of `tolerate` that have a pass or a fail. None without `tolerate`.
std::map<std::string, Share> sharesOf(const Checked& checked, bool pendingFails = false);

bool isViolated(const Checked& checked);

}  // namespace termos::reference
