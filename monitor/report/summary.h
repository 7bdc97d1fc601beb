#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/engine.h"
#include "report/exit_status.h"

namespace termos {

/// The result of a whole run.
struct Summary {
  std::span<const Scenario> scenarios;
  std::vector<Tally> tallies;  ///< One per scenario.
  EngineProgress progress;
  /// How the input ended, without what depends on the scenarios: what a recording keeps.
  Ending ending;
  std::optional<std::string> error;   ///< What broke the run off: exit status 2.
  std::vector<std::string> doubts;    ///< All the reasons for exit status 3, the ending's included.
  std::vector<std::string> warnings;  ///< Likewise.

  std::uint64_t total(Outcome outcome) const;
  ExitStatus status() const;
};

}  // namespace termos
