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

/// "positive", "negative" or "purpose".
std::string_view spelling(ScenarioKind kind);

/// Why a scenario was stopped, with the flag that raises the limit.
std::string describe(const LimitReached& stop);

/// Why a purpose is not covered, or a positive requirement was never put to the test; else nothing.
std::optional<std::string> coverageGap(const Scenario& scenario, const Tally& tally);

inline constexpr std::string_view kNoEvents = "the input had no events";

/// Whether it has more than ticks.
bool hasEvents(const Batch& batch);
/// The input was not read to its end, for this reason.
void cutOff(Ending& ending, const std::string& why);
/// The ending's doubts, and those that it implies.
std::vector<std::string> doubtsAboutInput(const Ending& ending, bool sawEvents);

/// The result as it stands.
Summary summarise(std::span<const Scenario> scenarios, const Engine& engine, const Symbols& symbols, Ending ending,
                  bool sawEvents, bool requireCoverage);

/// What --summary writes.
std::string summaryJson(const Summary& summary);

/// The papers' Table I, in lines for a terminal.
std::vector<std::string> summaryTable(const Summary& summary);

/// A line that says what the exit status means for this run.
std::string conclusion(const Summary& summary);

}  // namespace termos
