#pragma once

// The JSON files of a campaign folder.

#include <cstdint>
#include <optional>

#include "campaign/plan.h"
#include "io/json_object.h"
#include "report/blind_spots.h"

namespace termos::campaign {

enum class RunState : std::uint8_t { Clean, Violation, Crashed, TimedOut, Untrusted, Error, Unfinished };
inline constexpr std::size_t kRunStateCount = 7;

/// "timed_out"
std::string_view keyOf(RunState state);

/// The passing run of a scenario that came closest to a deadline. All in seconds.
struct LeastSlack {
  double least = 0;
  double start = 0;
  double time = 0;
  Values roles;
};

/// A scenario's verdicts in one run.
struct Counts {
  std::uint64_t pass = 0;
  std::uint64_t fail = 0;
  std::uint64_t pending = 0;
  std::uint64_t error = 0;
  std::uint64_t reachedAssert = 0;
  bool stopped = false;
  std::uint64_t tolerated = 0;  ///< Of the fails. Each run's shares are judged on their own.
  std::uint64_t waived = 0;     ///< Of the fails too, and none of the tolerated ones.
  std::optional<LeastSlack> slack;

  std::uint64_t violations() const { return fail - tolerated - waived; }
};

struct RunResult {
  /// A run that is not Clean or Unfinished may have violations, whatever its state.
  RunState state = RunState::Unfinished;
  std::string task;
  Values inputs;  ///< Checksums.
  std::uint64_t events = 0;
  std::map<std::string, Counts> scenarios;  ///< Empty if the monitor gave no summary.
  Words doubts;                             ///< The first says why it crashed, timed out or ended in an error.
  Words warnings;
  std::optional<std::vector<BlindSpot>> blindSpots;  ///< Not known of a result that an earlier version stored.
  Words inSight;

  std::uint64_t violations() const;
};

std::string valuesJson(const Values& values);
JsonObject countsJson(const Counts& counts);

std::string planJson(const Plan& plan);
/// Throws Error if the folder is no campaign's, is damaged, or has a later format.
Plan readPlan(const fs::path& folder);

std::string resultJson(const RunResult& result);
/// Unfinished if the file is missing or damaged.
RunResult readResult(const fs::path& file);

/// What `--summary` wrote, if it is whole, with the state that its exit status and the kinds of its doubts mean.
std::optional<RunResult> readSummary(const fs::path& file);

}  // namespace termos::campaign
