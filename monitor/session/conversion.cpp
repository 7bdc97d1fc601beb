#include "session/conversion.h"

#include <fmt/core.h>

#include "core/error.h"
#include "io/draft.h"
#include "recording/writer.h"
#include "report/wording.h"
#include "traces/json_lines.h"
#include "traces/open_trace.h"

namespace termos {
namespace {

Ending writeJsonLines(EventSource& source, const Symbols& symbols, OutputFile& file, const Interrupted& interrupted) {
  JsonLinesWriter writer(file, symbols);
  Ending ending = pump(source, interrupted, [&](const Batch& batch) {
    writer.write(batch);
    if (batch.events.empty()) file.checkReader();
  });
  writer.finish();
  return ending;
}

Ending writeRecording(EventSource& source, const Symbols& symbols, const std::string& path, const TraceInput& traces,
                      const Interrupted& interrupted) {
  RunSetup setup{.sources = traceNames(traces)};
  if (traces.paths.size() == 1) setup = readRecordedSetup(traces.paths.front(), traces.options).value_or(setup);
  std::optional<RecordingWriter> writer;
  // A capture tells only by its first event whether it can show receives.
  const auto begun = [&]() -> RecordingWriter& {
    if (writer) return *writer;
    if (*traces.options.sendsOnly && !showsOnlySends(setup)) setup.options.push_back({std::string(kSendsOnlyOption)});
    return writer.emplace(path, setup, symbols, WriterOptions{.overwrite = true});
  };
  Ending ending = pump(source, interrupted, [&](Batch& batch) {
    if (writer || !batch.events.empty() || batch.earlyEnd) begun().write(batch);
  });
  begun().finish({worded(ending)});
  return ending;
}

}  // namespace

void checkConversion(const Conversion& options) {
  const std::string& output = options.output;
  const bool recording = output.ends_with(".mcap");
  if (!recording && !output.ends_with(".jsonl") && !isStandardOutput(output)) {
    throw Error(fmt::format("{}: the output's name must end in .mcap or .jsonl, or be - for standard output", output));
  }
  checkOutputs({&output, 1}, filesOf(options.traces));
  if (recording) refuseToOverwrite(output, options.overwrite);
}

Ending convert(const Conversion& options, EventSource& source, const Symbols& symbols, const Interrupted& interrupted) {
  const std::string& output = options.output;
  Draft draft(output);
  Ending ending = output.ends_with(".mcap") ? writeRecording(source, symbols, draft.path(), options.traces, interrupted)
                                            : writeJsonLines(source, symbols, draft.file(), interrupted);
  if (!isStandardOutput(output) && (interrupted() || ending.hasDoubt<remark::NoEvents>())) {
    ending.doubts.emplace_back(remark::NotWritten{output});
  } else {
    draft.keep();
  }
  return ending;
}

}  // namespace termos
