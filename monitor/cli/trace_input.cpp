#include "cli/trace_input.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/error.h"
#include "stream/merge.h"
#include "stream/read_ahead.h"
#include "traces/open_trace.h"
#include "traces/paced_source.h"

namespace termos {

std::vector<Option> traceOptions(TraceInput& input) {
  TraceOptions& options = input.options;
  std::vector<Option> table = grouped(
      "Limits",
      {
          {"--max-line-size", &options.maxLineBytes, "Bytes in a line of a trace", "N"},
          {"--max-chunk-size", &options.limits.chunkBytes, "Bytes in a chunk of a recording, decompressed", "N"},
          {"--max-instant-events", &options.limits.instantEvents, "Events of one trace that have the same time", "N"},
      });
  table.insert(table.begin(),
               {"--format", &options.format,
                fmt::format("Read traces as this, whatever they look like: {}", traceFormatNames()), "NAME"});
  return table;
}

Option traceOption(TraceInput& input) {
  return {"--trace", &input.paths, "A recording or a trace, gzipped or not; - is standard input. Several merge by time",
          "FILE", true};
}

Option speedOption(TraceInput& input) {
  return {"--speed", &input.speed, "Play X simulated seconds each second, not as fast as possible", "X"};
}

std::vector<std::string> traceNames(const TraceInput& input) {
  std::vector<std::string> names;
  for (const std::string& path : input.paths) {
    const std::string name = path == "-" ? "standard input" : std::filesystem::path(path).filename().string();
    names.push_back(std::ranges::count(names, name) == 0 ? name : fmt::format("{} ({})", name, names.size() + 1));
  }
  return names;
}

std::unique_ptr<EventSource> openTraces(const TraceInput& input, Symbols& symbols, std::size_t threads,
                                        bool untilFirstEnd) {
  if (std::ranges::count(input.paths, "-") > 1) throw Error("standard input can be read only once");
  const std::vector<std::string> names = traceNames(input);
  std::vector<NamedSource> traces;
  for (std::size_t i = 0; i < names.size(); ++i) {
    traces.push_back({names[i], openTrace(input.paths[i], symbols, input.options)});
  }
  std::unique_ptr<EventSource> source = mergeByTime(std::move(traces), untilFirstEnd);
  if (threads > 1) source = readAhead(std::move(source));
  return input.speed ? paced(std::move(source), *input.speed) : std::move(source);
}

}  // namespace termos
