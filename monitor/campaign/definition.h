#pragma once

#include "campaign/plan.h"

namespace termos::campaign {

struct SlurmOptions {
  Words arguments;               ///< For sbatch.
  std::size_t arraySize = 1000;  ///< Slurm's MaxArraySize is 1001 unless a site raises it.
  /// Seconds that a task's result may take to show here. NFS keeps what it knows of a folder for up to a minute.
  std::size_t resultWait = 60;
};

/// What a campaign's TOML file says.
struct Definition {
  Plan plan;        ///< Without the scenarios.
  Words scenarios;  ///< Files, folders and packs, from the plan's directory.
  SlurmOptions slurm;
};

/// Throws Error, with the line, for anything that it doesn't know or that would make runs alike.
Definition readDefinition(const fs::path& file);

}  // namespace termos::campaign
