#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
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
  std::string title;
  ReportSize most;
};

/// Analysing a verdict checks part of the run again, which may take long. After Ctrl-C it gets one more moment.
bool awaitUnlessInterrupted(const std::future<Report>& page) {
  while (page.wait_for(std::chrono::milliseconds(300)) != std::future_status::ready) {
    if (interrupted()) return false;
  }
  return true;
}

/// A report that lies in the working folder, or below it, names that folder from its own. Then the two can be moved
/// together, as a campaign's folder may be.
std::string seenFromReport(const std::filesystem::path& folder, const std::string& report) {
  const std::filesystem::path way = folder.lexically_relative((folder / report).lexically_normal().parent_path());
  const auto leadsUp = [](const std::filesystem::path& part) { return part == ".." || part == "."; };
  return !isStandardOutput(report) && std::ranges::all_of(way, leadsUp) ? way : folder;
}

ExitStatus report(ReportOptions& options) {
  ScenarioSet scenarios = scenariosFor(options.session, options.traces);
  options.session.quiet = options.session.quiet || isStandardOutput(options.output);
  Session session(options.session, std::move(scenarios),
                  options.analysis.sampling({.inputs = filesOf(options.traces),
                                             .otherOutputs = {options.output},
                                             .sendsOnly = sendsOnlySign(options.traces)}));
  checkWritable(options.output);
  TerminalView terminal(session, options.session);
  catchInterrupts();
  BoardOptions board = boardOptionsFor(options.traces, options.session, options.analysis);
  if (!options.title.empty()) board.title = options.title;
  board.cutFolder = seenFromReport(board.cutFolder, options.output);
  BoardFeed feed(session, std::move(board));
  const std::unique_ptr<EventSource> source =
      openTraces(options.traces, session.symbols(), options.session.threads, options.session.untilFirstEnd);
  const ExitStatus status = session.run(*source, interrupted).status();

  std::future<Report> page = std::async(std::launch::async, [&] { return makeReport(feed.board, options.most); });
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
                              {"--title", &options->title, "Its heading, in place of the traces' names", "TEXT"},
                              {"--max-analyses", &options->most.analyses, "Verdicts that can be opened in it", "N"},
                              {"--max-events", &options->most.events, "Events that can be explored in it", "N"}},
                  .run = [options] { return report(*options); }};
  command.add(analysisOptions(options->analysis));
  command.add(sessionOptions(options->session));
  command.add(traceOptions(options->traces));
  return command;
}

}  // namespace termos
