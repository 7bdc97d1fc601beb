#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/pump.h"
#include "cli/recorder.h"
#include "cli/trace_input.h"
#include "core/error.h"
#include "traces/json_lines.h"
#include "traces/open_trace.h"

namespace termos {
namespace {

namespace fs = std::filesystem;

struct ConvertOptions {
  TraceInput traces;
  std::string output;
  bool overwrite = false;
  bool untilFirstEnd = false;
};

/// A file that takes its target's place once it is whole, so that half a conversion never passes for a trace.
class Draft {
 public:
  explicit Draft(const std::string& target) {
    const OutputFile writable(target);
    target_ = fs::canonical(target);
    path_ = fs::is_regular_file(target_) ? fmt::format("{}.{}.part", target_, getpid()) : target_;
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (path_ != target_) unlink(path_.c_str());
  }

  const std::string& path() const { return path_; }
  void keep() const { fs::rename(path_, target_); }

 private:
  std::string target_;
  std::string path_;
};

Ending writeJsonLines(EventSource& source, const Symbols& symbols, const std::string& path) {
  OutputFile file(path);
  file.begin();
  JsonLinesWriter writer(file, symbols);
  Ending ending = pump(source, [&](const Batch& batch) { writer.write(batch); });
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
  if (isStandardOutput(output)) return reportEnding(writeJsonLines(*source, symbols, output));
  const Draft draft(output);
  Ending ending = recording ? writeRecording(*source, symbols, draft.path(), options.traces)
                            : writeJsonLines(*source, symbols, draft.path());
  if (interrupted() || isEmpty(ending)) {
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
