#include "cli/commands.h"
#include "cli/signals.h"
#include "cli/trace_input.h"
#include "report/terminal.h"
#include "session/conversion.h"

namespace termos {
namespace {

ExitStatus convertTraces(const Conversion& options) {
  checkConversion(options);
  Symbols symbols;
  const std::unique_ptr<EventSource> source = openTraces(options.traces, symbols, 2, options.untilFirstEnd);
  catchInterrupts();
  return reportEnding(convert(options, *source, symbols, interrupted));
}

}  // namespace

Command convertCommand() {
  const auto options = std::make_shared<Conversion>();
  Command command{.name = "convert",
                  .summary = "Turn traces into one recording (.mcap) or one JSON Lines file (.jsonl)",
                  .details = R"(A recording is smaller than other traces and replays faster.

Examples:
  termos convert positions.jsonl.gz packets.jsonl -o run.mcap
  termos convert run.mcap -o - | grep '"node":"car7"')",
                  .options = {{"FILE", &options->traces.paths,
                               "A recording or a trace, gzipped or not; - is standard input", "", true},
                              {"-o,--output", &options->output,
                               "A .mcap or .jsonl file; - is JSON Lines on standard output", "OUT", true},
                              {"--overwrite", &options->overwrite, "Replace an existing recording"},
                              {"--until-first-end", &options->untilFirstEnd, "Stop where the first trace ends"}},
                  .run = [options] { return convertTraces(*options); }};
  command.add(traceOptions(options->traces));
  return command;
}

}  // namespace termos
