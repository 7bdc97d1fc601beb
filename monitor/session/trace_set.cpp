#include "session/trace_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "core/error.h"
#include "recording/reader.h"
#include "stream/merge.h"
#include "stream/read_ahead.h"
#include "traces/open_trace.h"
#include "traces/paced_source.h"

namespace termos {
namespace {

bool isRecording(const std::string& path) {
  std::string head(kMcapMagic.size(), '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  return head == kMcapMagic;
}

}  // namespace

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
  TraceOptions options = input.options;
  options.oneOfSeveral = names.size() > 1;
  std::vector<NamedSource> traces;
  for (std::size_t i = 0; i < names.size(); ++i) {
    traces.push_back({names[i], openTrace(input.paths[i], symbols, options)});
  }
  std::unique_ptr<EventSource> source = mergeByTime(std::move(traces), untilFirstEnd);
  if (threads > 1) source = readAhead(std::move(source));
  return input.speed ? paced(std::move(source), *input.speed) : std::move(source);
}

Reopen reopener(TraceInput traces, bool untilFirstEnd) {
  const auto isPipe = [](const std::string& path) {
    std::error_code ignored;
    return path == "-" || std::filesystem::is_other(path, ignored);
  };
  if (traces.paths.empty() || std::ranges::any_of(traces.paths, isPipe)) return {};
  traces.speed.reset();
  return [traces, untilFirstEnd](Time time) {
    Rerun rerun{.symbols = std::make_unique<Symbols>()};
    rerun.seeks = traces.paths.size() == 1 && isRecording(traces.paths.front());
    if (!rerun.seeks || time == kBeforeAll) {
      rerun.source = openTraces(traces, *rerun.symbols, 1, untilFirstEnd);
      return rerun;
    }
    auto reader = std::make_unique<RecordingReader>(traces.paths.front(), *rerun.symbols, traces.options.limits);
    rerun.topology = reader->seek(time);
    rerun.source = std::move(reader);
    return rerun;
  };
}

}  // namespace termos
