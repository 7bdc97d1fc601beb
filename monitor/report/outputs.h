#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/error.h"
#include "io/output_file.h"
#include "report/junit.h"
#include "report/result_lines.h"
#include "report/terminal.h"

namespace termos {

struct OutputOptions {
  std::string verdicts;  ///< A path, "-" for standard output, or empty; as are the next two.
  std::string summary;
  std::string junit;
  bool all = false;
  std::optional<Stream> terminal;  ///< Empty for --quiet.
};

/// All that a run writes, but for a recording.
class Outputs {
 public:
  /// Throws Error if a file can't be written, and changes none.
  Outputs(const OutputOptions& options, std::span<const Scenario> scenarios, const Symbols& symbols);

  /// The outcomes that raise() has a use for.
  std::bitset<kOutcomeCount> wanted() const;

  /// Empties the files.
  void begin();
  void markEarlyEnd(const EarlyEnd& end);
  void raise(const Verdict& verdict);
  /// Throws Error if the verdicts could not be written.
  void flush(Time now);
  /// Throws Error if an output is a pipe that nobody reads any more.
  void checkReaders() const;
  /// Writes the summary wherever it can. A failure is logged, and becomes the summary's error.
  void finish(Summary& summary);
  /// After an error that came too late for finish(): no file goes on saying that all went well.
  void correct(Summary& summary);

 private:
  std::unique_ptr<OutputFile> verdicts_;
  std::unique_ptr<OutputFile> summary_;
  std::unique_ptr<OutputFile> junitFile_;
  std::bitset<kOutcomeCount> written_;  ///< To verdicts_.
  ResultLines lines_;
  JunitReport junit_;
  std::optional<Terminal> terminal_;
};

/// Calls `step`. An Error that it throws is logged, and kept in `error` unless that holds one already.
template <typename Step>
void attempt(std::optional<std::string>& error, Step step) {
  try {
    step();
  } catch (const Error& failure) {
    if (error != failure.what()) logError(failure.what());
    if (!error) error = failure.what();
  }
}

}  // namespace termos
