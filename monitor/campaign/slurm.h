#pragma once

// Slurm's own programs, which know nothing of campaigns.

#include <functional>

#include "campaign/plan.h"

namespace termos::campaign {

/// The job arrays that share a name.
struct SlurmJobs {
  std::string name;
  std::string clusters;  ///< As for --clusters. Empty for the local one.

  /// The arguments that choose them, for squeue and scancel.
  Words selection() const;
};

/// Of those jobs' tasks, the ones that Slurm still remembers.
struct SlurmTasks {
  std::size_t queued = 0;    ///< Waiting, running or suspended.
  std::size_t finished = 0;  ///< They exited by themselves, with whatever status.
  /// Cancelled, out of time or memory, or on a node that failed. An array's tasks that never started count as one.
  std::size_t killed = 0;
};

/// Where sbatch would send a job with these options, in this environment.
std::string clustersFor(const Words& sbatchOptions);

/// Its calls throw Error if a program fails, and give nothing after an interrupt.
class Slurm {
 public:
  Slurm(fs::path scratchFolder, std::function<bool()> interrupted);

  /// Gives the job's id.
  std::string submit(const Words& sbatchArguments) const;
  SlurmTasks tasksOf(const SlurmJobs& jobs) const;

 private:
  std::string ask(const Words& command) const;

  fs::path folder_;
  std::function<bool()> interrupted_;
};

}  // namespace termos::campaign
