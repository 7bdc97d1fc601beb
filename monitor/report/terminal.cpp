#include "report/terminal.h"

#include <fmt/core.h>

#include <system_error>

#include "core/error.h"
#include "io/output_file.h"
#include "io/text.h"
#include "report/alert.h"
#include "report/wording.h"

namespace termos {
namespace {

/// Past this many of a scenario's alerts, the story has been told.
constexpr std::uint64_t kFullAlerts = 10;

[[noreturn]] void failToPrint(int error) {
  throw Error("standard output: cannot write: " + std::generic_category().message(error));
}

}  // namespace

Terminal::Terminal(std::span<const Scenario> scenarios, const Symbols& symbols, Stream stream)
    : scenarios_(scenarios),
      symbols_(symbols),
      stream_(stream),
      failWord_(highlight(stream, Colour::Red, "FAIL")),
      errorWord_(highlight(stream, Colour::Yellow, "ERROR")),
      alerts_(scenarios.size()) {}

void Terminal::raise(const Verdict& verdict) {
  const Scenario& scenario = scenarios_[verdict.scenario];
  if (verdict.waived || (scenario.tolerance && verdict.outcome == Outcome::Fail)) return;
  alerted_ = true;
  closeIncidents(verdict.time);
  const Incident& incident = incidents_.add(verdict);
  if (incident.repeats > 0) return;

  const std::uint64_t count = ++alerts_[verdict.scenario];
  if (count == kFullAlerts + 1) {
    text_ += fmt::format("From here on {} gets one line for each incident; --verdicts has the details.\n",
                         printable(scenario.name));
  }
  const Alert alert =
      count <= kFullAlerts ? explain(verdict, scenario, symbols_) : Alert{alertTitle(verdict, scenario, symbols_)};
  text_ += fmt::format("{} #{} {}{}\n", verdict.outcome == Outcome::Fail ? failWord_ : errorWord_, incident.number,
                       alert.title, mark_);
  for (const std::string& line : alert.details) text_.append("  ").append(line).append("\n");
  if (text_.size() > 1 << 16) print();
}

void Terminal::markEarlyEnd(const EarlyEnd& end) {
  mark_ = printable(fmt::format(" [{} had ended at t={}]", end.source, formatSeconds(end.time)));
}

void Terminal::flush(Time now) {
  closeIncidents(now);
  print();
}

void Terminal::checkReader() const {
  if (stream_ == Stream::Out && readerIsGone(static_cast<int>(stream_))) failToPrint(EPIPE);
}

void Terminal::conclude(const Summary& summary) {
  closeIncidents(kAfterAll);
  if (alerted_) text_ += '\n';
  for (const std::string& line : summaryTable(summary)) text_.append(line).append("\n");
  text_ += '\n';
  const std::vector<std::string> shares = shareLines(summary);
  for (const std::string& line : shares) text_.append(line).append("\n");
  if (!shares.empty()) text_ += '\n';
  print();

  if (summary.slowness) logWarning(printable(describe(*summary.slowness, summary)));
  reportRemarks(summary);
  constexpr std::array kColours = {Colour::Green, Colour::Red, Colour::Red, Colour::Yellow};
  text_ = highlight(stream_, kColours[indexOf(summary.status())], conclusion(summary)) + '\n';
  print();
  if (error_ != 0 && stream_ == Stream::Out) failToPrint(error_);
}

void Terminal::closeIncidents(Time now) {
  for (const Incident& incident : incidents_.closeUpTo(now)) {
    std::string nodes;
    for (const NodeId node : incident.nodes) {
      nodes += (nodes.empty() ? "" : ", ") + shortened(formatNodeId(symbols_.node(node)), 40);
    }
    text_ += printable(fmt::format("#{} {} recurred {} up to t={}, at {} {}{}", incident.number,
                                   scenarios_[incident.scenario].name, counted(incident.repeats, "time"),
                                   formatSeconds(incident.last), incident.nodes.size() == 1 ? "node" : "nodes", nodes,
                                   incident.moreNodes ? " and more" : ""));
    text_ += '\n';
  }
}

void Terminal::print() {
  if (!text_.empty() && error_ == 0) error_ = printLines(stream_, text_);
  text_.clear();
}

std::function<void(const Diagnostic&)> diagnosticPrinter(bool quiet) {
  return [quiet](const Diagnostic& diagnostic) {
    if (!quiet || diagnostic.severity == Severity::Error) printLines(Stream::Err, render(diagnostic));
  };
}

ExitStatus reportRemarks(const Remarks& remarks) {
  for (const std::string& warning : textsOf(remarks.warnings)) logWarning(printable(warning));
  printDoubts(textsOf(remarks.doubts));
  return remarks.doubts.empty() ? ExitStatus::Clean : ExitStatus::Untrusted;
}

void printDoubts(std::span<const std::string> doubts) {
  for (const std::string& doubt : doubts) {
    printLines(Stream::Err,
               fmt::format("termos: {}{}\n", highlight(Stream::Err, Colour::Yellow, "doubt: "), printable(doubt)));
  }
}

}  // namespace termos
