#include <memory>

#include "cli/commands.h"
#include "cli/session_options.h"
#include "cli/signals.h"
#include "cli/trace_input.h"
#include "inspect/trace_info.h"
#include "io/draft.h"
#include "report/terminal.h"

namespace termos {
namespace {

struct InfoOptions : InfoRequest {
  bool quiet = false;
};

ExitStatus info(const InfoOptions& options) {
  if (options.quiet) quietenLog();
  checkOutputs(std::vector<std::string>{"-"}, filesOf(options.traces));
  catchInterrupts();
  TraceInfo found = inspectTraces(options, interrupted);
  replaceFile("-", std::move(found.text));
  return settle(reportEnding(found.flaws));
}

}  // namespace

Command infoCommand() {
  const auto options = std::make_shared<InfoOptions>();
  Command command{
      .name = "info",
      .summary = "Show what a trace holds: its nodes, messages, fields, attributes and tables",
      .details =
          R"(Each field has a line with its kinds, the number of events that have it, and its values. Of a recording it also
shows the scenarios, params, options and ending. The exit status is 3 if a file is cut short or damaged, and 0
however the recorded run ended.

Examples:
  termos info run.mcap
  termos info fcd.xml packets.jsonl --json)",
      .options = {{"--scenarios", &options->withScenarios, "Also print the text of a recording's scenarios"},
                  {"--json", &options->json, "Print one JSON object"},
                  untilFirstEndOption(options->untilFirstEnd),
                  quietOption(options->quiet)},
      .run = [options] { return info(*options); }};
  addTraceArguments(command, options->traces);
  return command;
}

}  // namespace termos
