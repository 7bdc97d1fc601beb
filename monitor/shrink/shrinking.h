#pragma once

#include <optional>
#include <string>

#include "report/exit_status.h"
#include "session/pump.h"
#include "session/trace_set.h"
#include "shrink/trials.h"

namespace termos::shrink {

struct ShrinkOptions {
  TraceInput input;
  std::string output;
  std::string summary;
  Words command;
  /// The arguments of `termos watch` that say what to check: all that the user chose or, given one, only that scenario.
  std::function<Words(const std::string& only)> checking;
  Words scenarioFiles;  ///< No output may replace them.
  std::size_t jobs = 0;
  std::size_t trials = 3;
  std::size_t minFails = 0;  ///< 0 for half of the trials, rounded up.
  std::size_t finalTrials = 10;
  std::optional<double> budget;  ///< These three are in seconds.
  std::optional<double> timeout;
  std::optional<double> grain;
  bool quiet = false;
};

/// The whole of `termos shrink`. The output holds the smallest failing input so far from the moment that there is one.
/// Throws Error, also if the input does not fail.
ExitStatus shrinkInput(const ShrinkOptions& options, const Interrupted& interrupted);

}  // namespace termos::shrink
