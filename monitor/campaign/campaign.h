#pragma once

#include <functional>
#include <span>

#include "campaign/stored.h"
#include "language/scenario.h"

namespace termos::campaign {

/// A plan, its folder, and the `termos` program that makes its runs.
struct Campaign {
  Plan plan;
  fs::path folder;
  fs::path termos;
  std::function<bool()> interrupted;
};

/// Unfinished unless the run has a result, and that of the plan as it is now.
RunResult resultOf(const Plan& plan, const PlannedRun& run, const fs::path& folder);

/// Whether resuming leaves the run alone.
inline bool isSettled(RunState state) { return state != RunState::Unfinished && state != RunState::Error; }

/// Throws Error if the plan can't go into this folder without harm to what is there.
void checkFolder(const Plan& plan, const fs::path& folder);

struct Repeats {
  bool outdated = false;  ///< Runs made with another command, other scenarios or other inputs.
  bool failed = false;    ///< Runs that crashed, timed out or can't be trusted.
};

/// The names of the runs to make. Throws Error if some are outdated and may not be repeated. Changes nothing.
Words runsToMake(const Campaign& campaign, Repeats repeats);

/// Writes the plan and the copies of the scenario files, and withdraws the results of those runs.
void store(const Campaign& campaign, std::span<const SourceFile> files, const Words& toMake);

}  // namespace termos::campaign
