#pragma once

// The results of the engine and of the reference are written alike, and compared as text.

#include <optional>
#include <string>
#include <vector>

#include "checker/checker.h"
#include "generator/generator.h"

namespace termos::reference {

using Lines = std::vector<std::string>;

std::string describeRoles(const std::string& scenario, const Cast& cast);
std::string describeVerdict(std::string_view outcome, std::string_view reason, Nanoseconds start, Nanoseconds time);
std::string describeWindow(const std::string& configuration, Nanoseconds from, std::optional<Nanoseconds> to);
std::string describeValues(const Values& values);
std::string describeShare(const std::string& group, std::uint64_t pass, std::uint64_t fail);

/// Its counts, and whether it is violated or in doubt.
std::string describeResults(const Checked& checked);

/// Its files, and its trace as JSON Lines, ready for `termos replay`.
std::string describeCase(const Case& shown);

}  // namespace termos::reference
