#pragma once

#include <optional>
#include <string>

#include "io/output_file.h"
#include "report/junit.h"
#include "report/result_lines.h"
#include "report/waivers.h"

namespace termos {

struct OutputOptions {
  std::string verdicts;  ///< A path, "-" for standard output, or empty; as are the next two.
  std::string summary;
  std::string junit;
  bool all = false;
  bool passDetails = false;
  std::string waivers;  ///< Like `verdicts`.

  /// If so, nothing else may be written there.
  bool usesStandardOutput() const;
};

/// A run's result files. What writes to them throws Error if it cannot.
class Outputs {
 public:
  /// Throws Error if a file can't be written, and changes none.
  Outputs(const OutputOptions& options, std::span<const Scenario> scenarios, const Symbols& symbols);

  /// The outcomes that get a line.
  std::bitset<kOutcomeCount> written() const { return written_; }

  /// Empties the files.
  void begin();
  void markEarlyEnd(const EarlyEnd& end) { lines_.markEarlyEnd(end.source); }
  void raise(const Verdict& verdict);
  void flush();
  /// Throws Error if an output is a pipe that nobody reads any more.
  void checkReaders() const;

  /// A second call corrects a file, and leaves alone what has gone down a pipe.
  void writeJunit(const Summary& summary);
  void writeSummary(const Summary& summary);
  void writeWaivers(const Summary& summary);

 private:
  std::optional<OutputFile> verdicts_;
  std::optional<OutputFile> summary_;
  std::optional<OutputFile> junitFile_;
  std::optional<OutputFile> waiverFile_;
  std::bitset<kOutcomeCount> written_;
  ResultLines lines_;
  JunitReport junit_;
  WaiverFile waivers_;
};

}  // namespace termos
