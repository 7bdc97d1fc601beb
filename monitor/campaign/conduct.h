#pragma once

// A campaign from start to end.

#include "campaign/runners.h"
#include "report/exit_status.h"

namespace termos::campaign {

struct ConductOptions {
  std::string place;  ///< The campaign's file or folder, which no output may overwrite.
  RunnerOptions runner;
  Repeats repeats;
  bool slurm = false;
  bool requireCoverage = false;
  Words compared;    ///< --by
  std::string json;  ///< A path for a copy of the results, "-" for standard output, or empty; as are the next two.
  std::string csv;
  std::string junit;
  std::function<void()> beforeChanges;  ///< Called once nothing is refused, and the folder is about to be written.
};

/// Stores the plan and the scenarios' files, makes the runs that are missing, and stores and prints the results.
ExitStatus conduct(Campaign campaign, std::span<const SourceFile> files, const ConductOptions& options,
                   const SlurmOptions& slurm);

/// Prints the results so far. The folder may be read-only, or at work, so nothing in it is written.
ExitStatus showResults(Campaign campaign, const ConductOptions& options);

}  // namespace termos::campaign
