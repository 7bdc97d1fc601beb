#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "history/cut.h"
#include "session/session.h"
#include "session/typed_time.h"

namespace termos {

struct WantedVerdict {
  Outcome outcome = Outcome::Fail;
  /// These two fit any time of which they are the first digits, or the rounding.
  std::optional<TypedTime> time;
  std::optional<TypedTime> start;
  std::vector<std::pair<std::string, std::string>> roles;  ///< A role's name, and its node's id.
  /// If it is set once the input has begun, the rules on receives have no verdicts.
  std::shared_ptr<const std::atomic<bool>> sendsOnly;
};

struct FoundCut {
  Rerun input;  ///< Has the verdict's symbols.
  Verdict verdict;
  std::string title;  ///< Of the verdict's alert.
  CutPlan plan;
};

/// Finds the verdict that fits best, or the first of those that fit equally, and a part of the input that gives the
/// same verdict. Throws Error if there is none.
FoundCut findCut(const Reopen& reopen, std::span<const Scenario> scenarios, const SessionOptions& options,
                 const WantedVerdict& wanted);

}  // namespace termos
