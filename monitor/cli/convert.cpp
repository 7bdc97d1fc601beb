#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/pump.h"
#include "cli/trace_input.h"
#include "core/error.h"
#include "io/draft.h"
#include "recording/writer.h"
#include "report/summary.h"
#include "traces/json_lines.h"
#include "traces/open_trace.h"

namespace termos {
namespace {

struct ConvertOptions {
  TraceInput traces;
  std::string output;
  bool overwrite = false;
  bool untilFirstEnd = false;
};

Ending writeJsonLines(EventSource& source, const Symbols& symbols, OutputFile& file) {
  JsonLinesWriter writer(file, symbols);
  Ending ending = pump(source, [&](const Batch& batch) {
    writer.write(batch);
    if (batch.events.empty()) file.checkReader();
  });
  writer.finish();
  return ending;
}

Ending writeRecording(EventSource& source, const Symbols& symbols, const std::string& path, const TraceInput& traces) {
  RunSetup setup{.sources = traceNames(traces)};
  if (traces.paths.size() == 1) setup = readRecordedSetup(traces.paths.front(), traces.options).value_or(setup);
  RecordingWriter writer(path, setup, symbols, {.overwrite = true});
  Ending ending = pump(source, [&](Batch& batch) { writer.write(batch); });
  writer.finish({ending});
  return ending;
}

bool isEmpty(const Ending& ending) { return std::ranges::count(ending.doubts, kNoEvents) > 0; }

ExitStatus convert(const ConvertOptions& options) {
  const std::string& output = options.output;
  const bool recording = output.ends_with(".mcap");
  if (!recording && !output.ends_with(".jsonl") && !isStandardOutput(output)) {
    throw Error(fmt::format("{}: the output's name must end in .mcap or .jsonl, or be - for standard output", output));
  }
  checkOutputs({&output, 1}, options.traces.paths);
  if (recording) refuseToOverwrite(output, options.overwrite);

  Symbols symbols;
  const std::unique_ptr<EventSource> source = openTraces(options.traces, symbols, 2, options.untilFirstEnd);
  Draft draft(output);
  Ending ending = recording ? writeRecording(*source, symbols, draft.path(), options.traces)
                            : writeJsonLines(*source, symbols, draft.file());
  if (!isStandardOutput(output) && (interrupted() || isEmpty(ending))) {
    ending.doubts.push_back(output + " was not written");
  } else {
    draft.keep();
  }
  return reportEnding(ending);
}

}  // namespace

Command convertCommand() {
  const auto options = std::make_shared<ConvertOptions>();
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
                  .run = [options] { return convert(*options); }};
  command.add(traceOptions(options->traces));
  return command;
}

}  // namespace termos
