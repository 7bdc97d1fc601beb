#pragma once

// Both start the same worker for each run, and return when all have ended or on an interrupt.

#include "campaign/campaign.h"
#include "campaign/definition.h"

namespace termos::campaign {

struct RunnerOptions {
  std::size_t jobs = 0;  ///< Runs at once; 0 for one on each processor, or for whatever Slurm allows.
  bool quiet = false;
};

/// An interrupt stops the runs.
void runLocally(const Campaign& campaign, const Words& names, const RunnerOptions& options);

/// An interrupt leaves the jobs in the queue, and the next call waits for them before it submits what is missing.
void runOnSlurm(const Campaign& campaign, const Words& names, const RunnerOptions& options, const SlurmOptions& slurm);

}  // namespace termos::campaign
