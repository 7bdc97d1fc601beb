#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "campaign/plan.h"

namespace termos::shrink {

using campaign::Words;

inline const std::string kInput = "input";

/// One run of the simulator on one candidate.
struct Trial {
  /// The scenarios that were violated, each with the time of its first fail. None if the run is in doubt: a simulator
  /// that crashed on a candidate misses deadlines too.
  std::map<std::string, Time> violated;
  std::string doubt;
  std::string lastWords;  ///< With a doubt: the end of what the monitor and the simulator printed.
  std::size_t seed = 0;
  double seconds = 0;
};

/// The trials of one input.
struct Series {
  std::string text;
  /// The trials are numbered from here, for the command's {seed}.
  std::size_t firstSeed = 1;
  std::vector<Trial> trials;

  std::size_t fails(const std::string& scenario) const;
};

/// How many more trials a series is sure to need.
using Need = std::function<std::size_t(const Series&)>;

struct TrialSetup {
  campaign::fs::path termos;
  Words checking;  ///< The arguments of `termos watch`.
  Words command;   ///< With placeholders.
  campaign::fs::path folder;
  std::string inputName;  ///< A simulator may tell a format by its ending.
  std::size_t jobs = 1;
  std::optional<double> timeout;
};

/// The command with its placeholders filled in.
Words commandFor(const TrialSetup& setup, const std::string& input, std::size_t seed, const std::string& runFolder);

/// Runs each trial as a `termos watch` process in a folder of its own, until no series needs another. `goOn` hears
/// again and again how many trials have ended and how many are running, and says whether to go on. If it says no, the
/// trials that are running are stopped and forgotten. Throws Error.
void runTrials(const TrialSetup& setup, std::vector<Series>& all, const Need& need,
               const std::function<bool(std::size_t ended, std::size_t running)>& goOn);

}  // namespace termos::shrink
