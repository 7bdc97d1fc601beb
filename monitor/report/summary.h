#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "engine/engine.h"
#include "report/exit_status.h"
#include "report/remarks.h"

namespace termos {

/// Who took most of a slow run's processor time.
struct Slowness {
  std::vector<std::size_t> scenarios;  ///< One, or those that share a configuration sequence.
  double seconds = 0;
  double totalSeconds = 0;
};

/// The result of a whole run. Its remarks include the ending's.
struct Summary : Remarks {
  std::span<const Scenario> scenarios;
  std::vector<Tally> tallies;  ///< One per scenario.
  EngineProgress progress;
  /// How the input ended, without what depends on the scenarios: what a recording keeps.
  Ending ending;
  std::set<std::string> namesInSight;
  std::optional<std::string> error;  ///< What broke the run off: exit status 2.
  /// No warning, since those follow from the input alone.
  std::optional<Slowness> slowness;

  std::uint64_t total(Outcome outcome) const;
  /// The fails that are neither tolerated nor waived.
  std::uint64_t violations() const;
  std::uint64_t waived() const;
  ExitStatus status() const;
};

/// "positive", "negative" or "purpose".
std::string_view spelling(ScenarioKind kind);

std::optional<remark::CoverageGap> coverageGap(const Scenario& scenario, const Tally& tally);

remark::Unevaluated remarkOn(const HiddenError& error, const Scenario& scenario, const Symbols& symbols);

/// Whether it has more than ticks.
bool hasEvents(const Batch& batch);
/// An input that was cut off, or had no events, always has a doubt.
Ending withImpliedDoubts(Ending ending, bool sawEvents);

/// The result as it stands.
Summary summarise(std::span<const Scenario> scenarios, const Engine& engine, const Symbols& symbols, Ending ending,
                  bool sawEvents, bool requireCoverage);

/// One scenario's part of what --summary writes.
std::string summaryRowJson(const Scenario& scenario, const Tally& tally);
/// What --summary writes.
std::string summaryJson(const Summary& summary);

/// Each scenario's counts, in lines for a terminal.
std::vector<std::string> summaryTable(const Summary& summary);

/// What excused fails: a line for each waiver that did and, for each scenario with `tolerate`, a line on its share and
/// a few on its worst groups.
std::vector<std::string> shareLines(const Summary& summary);

/// A line that names the scenarios, for a summary that has this slowness.
std::string describe(const Slowness& slowness, const Summary& summary);

/// A line that says what the exit status means for this run.
std::string conclusion(const Summary& summary);

}  // namespace termos
