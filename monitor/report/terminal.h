#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "language/load.h"
#include "report/console.h"
#include "report/incidents.h"
#include "report/summary.h"

namespace termos {

/// What a person reads of a run: an alert per incident as it happens, and the table at the end.
class Terminal {
 public:
  Terminal(std::span<const Scenario> scenarios, const Symbols& symbols, Stream stream);

  /// A fail or an error. Waived fails, and those of a scenario with `tolerate`, are only counted at the end.
  void raise(const Verdict& verdict);
  void markEarlyEnd(const EarlyEnd& end);
  /// Prints what has been raised, time having been handled up to `now`.
  void flush(Time now);
  /// Throws Error if standard output is a pipe that nobody reads any more.
  void checkReader() const;
  /// Throws Error if anything could not be printed.
  void conclude(const Summary& summary);

 private:
  void closeIncidents(Time now);
  void print();

  std::span<const Scenario> scenarios_;
  const Symbols& symbols_;
  Stream stream_;
  std::string failWord_;
  std::string errorWord_;
  Incidents incidents_;
  std::vector<std::uint64_t> alerts_;  ///< By scenario.
  std::string mark_;
  std::string text_;
  bool alerted_ = false;
  int error_ = 0;
};

/// Prints the static checks' errors and, unless `quiet`, their warnings.
std::function<void(const Diagnostic&)> diagnosticPrinter(bool quiet);

/// Prints them, and gives the status that they mean for a command that gives no verdicts.
ExitStatus reportRemarks(const Remarks& remarks);
inline ExitStatus reportEnding(const Ending& ending) { return reportRemarks(Remarks(ending)); }

/// The reasons for exit status 3, which even --quiet does not hide.
void printDoubts(std::span<const std::string> doubts);

}  // namespace termos
