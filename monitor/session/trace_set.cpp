#include "session/trace_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "core/error.h"
#include "recording/reader.h"
#include "session/installation.h"
#include "stream/merge.h"
#include "stream/read_ahead.h"
#include "traces/captures/capture_files.h"
#include "traces/mapping/early_receives.h"
#include "traces/open_trace.h"
#include "traces/paced_source.h"
#include "traces/trace_plan.h"

namespace termos {
namespace {

bool isRecording(const std::string& path) {
  std::string head(kMcapMagic.size(), '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  return head == kMcapMagic;
}

std::vector<PlannedTrace> planOf(const TraceInput& input) {
  if (std::ranges::count(input.paths, "-") > 1) throw Error("standard input can be read only once");
  return planTraces({input.paths, input.maps, input.shifts, input.options.format, mappingsFolder()});
}

std::vector<std::string> namesOfPaths(const std::vector<std::string>& paths) {
  std::vector<std::string> names;
  for (const std::string& path : paths) {
    const std::filesystem::path file = path.substr(0, path.find_last_not_of('/') + 1);
    const std::string name = path == "-" ? "standard input" : file.filename().string();
    names.push_back(std::ranges::count(names, name) == 0 ? name : fmt::format("{} ({})", name, names.size() + 1));
  }
  return names;
}

CaptureOf captureOfFlag(const std::string& word) {
  if (word.empty()) return CaptureOf::Unknown;
  if (word != "node" && word != "network") throw Error(fmt::format("--capture takes node or network, not '{}'", word));
  return word == "node" ? CaptureOf::Nodes : CaptureOf::Network;
}

}  // namespace

std::vector<std::string> traceNames(const TraceInput& input) { return namesOfPaths(input.paths); }

std::vector<std::string> filesOf(const TraceInput& input) {
  std::vector<std::string> files;
  for (const PlannedTrace& trace : planOf(input)) {
    for (const CaptureFile& file : trace.files) files.push_back(file.path);
    for (const auto& mapping : trace.mappings) files.insert(files.end(), mapping->files.begin(), mapping->files.end());
  }
  return files;
}

std::shared_ptr<const std::atomic<bool>> sendsOnlySign(const TraceInput& input) {
  const auto mayLackReceives = [&](const PlannedTrace& trace) {
    const std::string& path = trace.files.front().path;
    return trace.areCaptures || isPipe(path) ||
           showsOnlySends(readRecordedSetup(path, input.options).value_or(RunSetup()));
  };
  return std::ranges::any_of(planOf(input), mayLackReceives) ? input.options.sendsOnly : nullptr;
}

std::unique_ptr<EventSource> openTraces(const TraceInput& input, Symbols& symbols, std::size_t threads,
                                        bool untilFirstEnd) {
  const std::vector<PlannedTrace> plan = planOf(input);
  std::vector<std::string> paths;
  for (const PlannedTrace& trace : plan) paths.push_back(trace.files.size() > 1 ? "the captures" : trace.files[0].path);
  const std::vector<std::string> names = namesOfPaths(paths);
  TraceOptions options = input.options;
  options.oneOfSeveral = plan.size() > 1;
  options.captureSources = std::make_shared<int>();
  options.captureOf = captureOfFlag(input.capture);
  std::vector<NamedSource> traces;
  for (std::size_t i = 0; i < plan.size(); ++i) traces.push_back({names[i], openPlanned(plan[i], symbols, options)});
  std::unique_ptr<EventSource> source = mergeByTime(std::move(traces), untilFirstEnd);
  const auto isMapped = [](const PlannedTrace& trace) {
    return !trace.mappings.empty() && trace.mappings.front()->format != Mapping::Format::None;
  };
  if (plan.size() > 1 && std::ranges::any_of(plan, isMapped)) source = warningOfEarlyReceives(std::move(source));
  if (threads > 1) source = readAhead(std::move(source));
  return input.speed ? paced(std::move(source), *input.speed) : std::move(source);
}

bool isPlainRecording(const TraceInput& input) {
  return input.paths.size() == 1 && input.maps.empty() && input.shifts.empty() && !isPipe(input.paths.front()) &&
         isRecording(input.paths.front());
}

Reopen reopener(TraceInput traces, bool untilFirstEnd) {
  if (traces.paths.empty() || std::ranges::any_of(traces.paths, isPipe)) return {};
  traces.speed.reset();
  return [traces, untilFirstEnd](Time time) {
    Rerun rerun{.symbols = std::make_unique<Symbols>()};
    rerun.seeks = isPlainRecording(traces);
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
