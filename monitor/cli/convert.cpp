#include "cli/commands.h"
#include "cli/recorded_run.h"
#include "cli/session_options.h"
#include "cli/signals.h"
#include "cli/trace_input.h"
#include "report/terminal.h"
#include "session/conversion.h"

namespace termos {
namespace {

struct ConvertOptions : Conversion {
  bool quiet = false;
};

ExitStatus convertTraces(const ConvertOptions& options) {
  if (options.quiet) quietenLog();
  checkConversion(options);
  Symbols symbols;
  const std::unique_ptr<EventSource> source = openTraces(options.traces, symbols, 2, options.untilFirstEnd);
  warnOfFlagsLostIn(options.output, options.traces);
  catchInterrupts();
  return reportEnding(convert(options, *source, symbols, interrupted));
}

}  // namespace

Command convertCommand() {
  const auto options = std::make_shared<ConvertOptions>();
  Command command{.name = "convert",
                  .summary = "Turn traces into one recording (.mcap) or one JSON Lines file (.jsonl)",
                  .details = R"(A recording is smaller than other traces and replays faster.

Examples:
  termos convert positions.jsonl.gz packets.jsonl -o run.mcap
  termos convert fcd.xml -o positions.jsonl)",
                  .options = {{"-o,--output", &options->output,
                               "A .mcap or .jsonl file; - is JSON Lines on standard output", "OUT", true},
                              {"--overwrite", &options->overwrite, "Replace an existing recording"},
                              untilFirstEndOption(options->untilFirstEnd),
                              quietOption(options->quiet)},
                  .run = [options] { return convertTraces(*options); }};
  addTraceArguments(command, options->traces);
  return command;
}

}  // namespace termos
