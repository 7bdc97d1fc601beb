#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/recorded_run.h"
#include "cli/ui.h"
#include "dashboard/page.h"
#include "io/output_file.h"
#include "io/text.h"
#include "report/console.h"

namespace termos {
namespace {

struct ReportOptions {
  SessionOptions session;
  TraceInput traces;
  AnalysisOptions analysis;
  std::string output = "report.html";
  std::size_t maxAnalyses = 100;
};

ExitStatus report(ReportOptions& options) {
  const bool piped = isStandardOutput(options.output);
  options.session.quiet = options.session.quiet || piped;
  ScenarioSet scenarios = scenariosFor(options.session, options.traces);
  Session session(options.session, std::move(scenarios),
                  options.analysis.sampling({.inputs = options.traces.paths, .otherOutputs = {options.output}}));
  OutputFile file(options.output);
  const BoardFeed feed(session, boardOptionsFor(options.traces, options.session, options.analysis));
  const ExitStatus status =
      session
          .run(*openTraces(options.traces, session.symbols(), options.session.threads, options.session.untilFirstEnd))
          .status();

  Report report = makeReport(feed.board, options.maxAnalyses);
  file.buffer() = std::move(report.html);
  file.begin();
  file.flush();
  logNews(fmt::format("wrote {}, with {} analysed", options.output, counted(report.analysed, "verdict")));
  return status;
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
