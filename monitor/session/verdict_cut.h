#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "history/cursor.h"
#include "session/session.h"

namespace termos {

struct WantedVerdict {
  Outcome outcome = Outcome::Fail;
  std::optional<Time> time;
  std::optional<Time> start;
  std::vector<std::pair<std::string, std::string>> roles;  ///< A role's name, and its node's id.
  /// If it is set once the input has begun, the rules on receives have no verdicts.
  std::shared_ptr<const std::atomic<bool>> sendsOnly;
};

struct WrittenCut {
  std::uint64_t events = 0;
  std::string title;  ///< Of the verdict's alert.
};

/// Checks the input up to the first verdict that fits, and writes as JSON Lines a part of it that gives the same
/// verdict. Throws Error if there is none.
WrittenCut cutOutVerdict(const Reopen& reopen, std::span<const Scenario> scenarios, const SessionOptions& options,
                         const WantedVerdict& wanted, const std::string& output);

}  // namespace termos
