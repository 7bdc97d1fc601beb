#pragma once

#include <array>

#include "campaign/campaign.h"
#include "report/exit_status.h"

namespace termos::campaign {

/// What one run says of one scenario.
enum class Mark : std::uint8_t {
  Pass,
  Fail,
  Error,
  Unseen,    ///< What a negative requirement forbids did not happen.
  Untested,  ///< No run of a positive requirement came to a verdict.
  Covered,
  Uncovered,
  Unsure,  ///< No violation, in a run that can't be trusted.
  None,    ///< The run has no verdicts.
  Waived,  ///< Its only violations are known ones.
};

std::string_view keyOf(Mark mark);

struct RunRow {
  const PlannedRun& run;
  RunResult result;
  bool hasRecording = false;
  bool hasReport = false;
  bool hasLog = false;

  Counts counts(const PlannedScenario& scenario) const;
  Mark mark(const PlannedScenario& scenario) const;
  /// "pass", "fail (3)", "waived (2)" or "fail (3), 2 waived".
  std::string cell(const PlannedScenario& scenario) const;
};

/// A scenario over the whole campaign, or over some of its runs.
struct ScenarioRow {
  const PlannedScenario& scenario;
  Counts counts;                ///< With the least slack of all.
  std::size_t passingRuns = 0;  ///< With a `pass` verdict: for a purpose, those that cover it.
  std::size_t failingRuns = 0;  ///< With a `fail` verdict, tolerated or not.
  std::size_t violatingRuns = 0;
  Words blindSpots;  ///< What it reads and no run showed, and what some run could not evaluate.

  void add(const RunRow& row);

  bool isPurpose() const { return scenario.kind == "purpose"; }
  /// If no run covers a purpose, or reaches a positive requirement's assert.
  std::optional<std::string> gap() const;
  /// What required coverage doubts: the gap and the blind spots.
  Words lacks() const;
  /// "violated in 2 of 8 runs"
  std::string finding(std::size_t runs) const;
};

using StateCounts = std::array<std::size_t, kRunStateCount>;

struct Results {
  const Campaign& campaign;
  std::vector<RunRow> runs;
  std::vector<ScenarioRow> scenarios;
  StateCounts states{};
  Words doubts;    ///< The reasons for exit status 2 or 3.
  Words warnings;  ///< Those that every run gave.
  std::size_t runsWithUnknownBlindSpots = 0;

  ExitStatus status() const;
  /// "8 runs: 5 clean, 2 violating, 1 crashed. 1 of 2 purposes covered."
  std::string conclusion() const;
};

/// What the folder holds now.
Results collect(const Campaign& campaign);

/// The runs in which the scenario passed before a deadline, the one with the least slack first.
std::vector<const RunRow*> rankedBySlack(const Results& results, const PlannedScenario& scenario);

/// "timed out"
std::string_view wordFor(RunState state);
/// "crashed, with 2 violations: the command exited with status 1"
std::string describe(const RunResult& result);
/// "5 clean, 2 violating"
std::string describe(const StateCounts& states);

/// How the reader of a result reaches the program and the campaign's folder.
struct Viewpoint {
  std::string termos = "termos";
  fs::path folder;  ///< Empty from within.
};

/// Replays the run's recording to this scenario's violations or, if that is gone, simulates again.
std::string reproduction(const Results& results, const RunRow& row, const PlannedScenario& scenario,
                         const Viewpoint& from);
/// Simulates the run again, under `watch`. Empty in a recheck.
std::string simulation(const Results& results, const RunRow& row, const Viewpoint& from, const Words& only = {});

}  // namespace termos::campaign
