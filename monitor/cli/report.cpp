#include <fmt/core.h>

#include <future>

#include "cli/commands.h"
#include "cli/recorded_run.h"
#include "cli/signals.h"
#include "cli/terminal_view.h"
#include "cli/ui.h"
#include "dashboard/page.h"
#include "io/draft.h"
#include "io/text.h"
#include "report/console.h"
#include "report/terminal.h"

namespace termos {
namespace {

struct ReportOptions {
  CheckOptions session;
  TraceInput traces;
  AnalysisOptions analysis;
  std::string output = "report.html";
  std::size_t maxAnalyses = 100;
};

/// Analysing a verdict checks part of the run again, which may take long. After Ctrl-C it gets one more moment.
bool awaitUnlessInterrupted(const std::future<Report>& page) {
  while (page.wait_for(std::chrono::milliseconds(300)) != std::future_status::ready) {
    if (interrupted()) return false;
  }
  return true;
}

ExitStatus report(ReportOptions& options) {
  const bool piped = isStandardOutput(options.output);
  options.session.quiet = options.session.quiet || piped;
  ScenarioSet scenarios = scenariosFor(options.session, options.traces);
  Session session(options.session, std::move(scenarios),
                  options.analysis.sampling({.inputs = filesOf(options.traces),
                                             .otherOutputs = {options.output},
                                             .sendsOnly = sendsOnlySign(options.traces)}));
  checkWritable(options.output);
  TerminalView terminal(session, options.session);
  catchInterrupts();
  BoardFeed feed(session, boardOptionsFor(options.traces, options.session, options.analysis));
  const std::unique_ptr<EventSource> source =
      openTraces(options.traces, session.symbols(), options.session.threads, options.session.untilFirstEnd);
  const ExitStatus status = session.run(*source, interrupted).status();

  std::future<Report> page =
      std::async(std::launch::async, [&] { return makeReport(feed.board, options.maxAnalyses); });
  if (!awaitUnlessInterrupted(page)) {
    reportEnding({.doubts = {remark::NotWritten{options.output}}});
    return settle(status == ExitStatus::Clean ? ExitStatus::Untrusted : status);
  }
  Report report = page.get();
  replaceFile(options.output, std::move(report.html));
  logNews(fmt::format("wrote {}, with {} analysed", options.output, counted(report.analysed, "verdict")));
  return settle(status);
}

}  // namespace

Command reportCommand() {
  const auto options = std::make_shared<ReportOptions>();
  Command command{.name = "report",
                  .summary = "Check a recording or a trace, and write the verdict analysis page as one HTML file",
                  .details = R"(The file needs no server and no network. It holds the scenarios and parts of the trace.
The exit status is that of `termos replay`.

Examples:
  termos report --trace run.mcap -o bug-1234.html
  termos report rules.termos --trace run.jsonl --only reply)",
                  .options = {traceOption(options->traces),
                              {"-o,--output", &options->output, "The file to write, or - for standard output", "FILE"},
                              {"--max-analyses", &options->maxAnalyses, "Verdicts that can be opened in it", "N"}},
                  .run = [options] { return report(*options); }};
  command.add(analysisOptions(options->analysis));
  command.add(sessionOptions(options->session));
  command.add(traceOptions(options->traces));
  return command;
}

}  // namespace termos
