#include "traces/trace_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "core/error.h"
#include "traces/captures/capture_files.h"
#include "traces/captures/capture_source.h"
#include "traces/mapping/early_receives.h"
#include "traces/mapping/readers.h"
#include "traces/mapping/renaming.h"
#include "traces/open_trace.h"
#include "traces/parsing/words.h"
#include "traces/recognition.h"
#include "traces/shifted_source.h"

namespace termos {
namespace {

namespace fs = std::filesystem;
using SharedMapping = std::shared_ptr<const Mapping>;

/// What --map or --shift was given.
struct Targeted {
  std::string trace;  ///< Empty for all.
  std::string value;
};

/// A file or pipe, as far as it is known before it is read.
struct Candidate {
  std::string path;
  std::string folder;  ///< If it was found in one.
  bool isPipe = false;
  bool isCapture = false;
  std::string head;
  Duration shift = 0;
  SharedMapping reader;
  std::vector<SharedMapping> renamers;

  /// By its path, its file's name or stem, or its folder.
  bool isCalled(const std::string& name) const {
    const auto normal = [](const std::string& way) { return (fs::path(way) / "").lexically_normal(); };
    return normal(name) == normal(path) || name == fs::path(path).filename() || name == stemOf(path) ||
           (!folder.empty() && normal(name) == normal(folder));
  }
};

std::unique_ptr<Input> openWithHead(const std::string& path, std::size_t size) {
  auto input = std::make_unique<Input>(path);
  while (input->bytes().size() < size && input->read(Input::kPatience) != Input::Arrival::End) {
  }
  return input;
}

/// So that node 2 comes before node 10.
bool comesBefore(const std::string& a, const std::string& b) { return strverscmp(a.c_str(), b.c_str()) < 0; }

/// A path may have a = in it, and a number of seconds has none.
Targeted splitTarget(const std::string& given) {
  std::error_code ignored;
  for (std::size_t equals = 0; !fs::exists(given, ignored) && (equals = given.find('=', equals + 1)) != given.npos;) {
    const std::string value = given.substr(equals + 1);
    if (value.find('=') == std::string::npos || fs::exists(value, ignored)) return {given.substr(0, equals), value};
  }
  return {"", given};
}

bool isOwnJsonLines(std::string_view head) {
  const std::string_view line = head.substr(0, head.find('}'));
  return line.find("\"event\"") != line.npos && line.find("\"t\"") != line.npos && line.find("\"node\"") != line.npos;
}

/// Whether the mapping is plainly meant for this one among several traces.
bool claims(const Mapping& mapping, const Candidate& trace) {
  using enum Mapping::Format;
  if (mapping.format == Tshark || trace.isCapture) return mapping.format == Tshark && trace.isCapture;
  const std::string_view head = wholeLinesOf(trace.head);
  if (looksLikeRecording(head, {}) || !xmlRootOf(looksLikeXml(head, {}) ? head : "").empty() || isOwnJsonLines(head))
    return false;
  return (mapping.format == Log   ? fitsLogMapping
          : mapping.format == Csv ? fitsTableMapping
                                  : fitsJsonMapping)(head, mapping);
}

bool isReadWithoutMapping(const Candidate& trace) {
  if (trace.isPipe) return false;
  try {
    Symbols unused;
    return trace.isCapture || openTrace(trace.path, unused) != nullptr;
  } catch (const Error&) {
    return false;
  }
}

class TracePlanner {
 public:
  explicit TracePlanner(const TraceRequest& request) : request_(request) {
    for (const std::string& given : request.maps) {
      const Targeted map = splitTarget(given);
      if (isPipe(map.value)) throw Error(map.value + ": a mapping is read more than once, so it must be a file");
      maps_.emplace_back(map.trace, loadMapping(map.value, request.shippedMappings));
    }
  }

  std::vector<PlannedTrace> plan() {
    std::error_code ignored;
    for (const std::string& path : request_.paths) {
      if (fs::is_directory(path, ignored)) {
        addFolder(path);
      } else {
        traces_.push_back(lookAt(path));
      }
    }
    for (const std::string& given : request_.shifts) addShift(splitTarget(given));
    for (const bool named : {true, false}) {
      for (const auto& [trace, mapping] : maps_) {
        if (trace.empty() != named) addMapping(trace, mapping);
      }
    }
    for (const auto& [trace, mapping] : maps_) {
      if (trace.empty() && mapping->format != Mapping::Format::None) placeLeftOver(mapping);
    }
    leavePresenceToOthers();
    return grouped();
  }

 private:
  Candidate lookAt(const std::string& path) const {
    constexpr std::size_t kCaptureSign = 12;
    Candidate trace{.path = path, .isPipe = isPipe(path), .isCapture = request_.format == "pcap"};
    if (trace.isPipe) return trace;
    const std::size_t size = maps_.empty() ? kCaptureSign : kHeadBytes;
    trace.head = openWithHead(path, size)->bytes().substr(0, size);
    trace.isCapture = trace.isCapture || (request_.format.empty() && looksLikeCapture(trace.head, {}));
    return trace;
  }

  /// Its captures, and the files that a mapping reads.
  void addFolder(const std::string& folder) {
    std::vector<std::string> paths;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
      if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.')) paths.push_back(entry.path());
    }
    if (error) throw Error(fmt::format("{}: cannot read: {}", folder, error.message()));
    std::ranges::sort(paths, comesBefore);
    const std::size_t before = traces_.size();
    for (const std::string& path : paths) {
      Candidate trace = lookAt(path);
      trace.folder = folder;
      // One that is named like a capture and is empty or damaged must not be passed over in silence.
      trace.isCapture =
          looksLikeCapture(trace.head, {}) || isAmong(fs::path(path).extension().string(), ".pcap .pcapng");
      const bool isOurs = isAmong(fs::path(path).extension().string(), ".toml .termos");
      const auto readsIt = [&](const auto& map) {
        return map.second->format != Mapping::Format::None && claims(*map.second, trace);
      };
      const auto readsText = [](const auto& map) {
        return map.second->format != Mapping::Format::None && map.second->format != Mapping::Format::Tshark;
      };
      const bool wanted =
          trace.isCapture ? std::ranges::none_of(maps_, readsText) : !isOurs && std::ranges::any_of(maps_, readsIt);
      if (wanted) traces_.push_back(std::move(trace));
    }
    if (traces_.size() > before) return;
    throw Error(fmt::format("{}: it is a folder, with no packet capture in it{}", folder,
                            maps_.empty() ? "" : " and no file that the mapping reads"));
  }

  std::vector<Candidate*> called(const std::string& name, std::string_view flag) {
    std::vector<Candidate*> found;
    for (Candidate& trace : traces_) {
      if (name.empty() || trace.isCalled(name)) found.push_back(&trace);
    }
    if (found.empty()) throw Error(fmt::format("{} {}=…: none of the traces has this name", flag, name));
    return found;
  }

  void addShift(const Targeted& given) {
    const Duration shift = secondsOf("--shift", given.value.starts_with('+') ? given.value.substr(1) : given.value);
    for (Candidate* trace : called(given.trace, "--shift")) trace->shift = shifted(trace->shift, shift);
  }

  void addMapping(const std::string& name, const SharedMapping& mapping) {
    for (Candidate* trace : called(name, "--map")) {
      if (mapping->format == Mapping::Format::None) {
        trace->renamers.push_back(mapping);
      } else if (!trace->reader &&
                 (!name.empty() || (traces_.size() > 1 && !trace->isPipe && claims(*mapping, *trace)))) {
        trace->reader = mapping;
      }
    }
  }

  /// A mapping that has claimed nothing goes to the only trace, or to those that nothing else could read.
  void placeLeftOver(const SharedMapping& mapping) {
    const auto isUsed = [&] { return std::ranges::count(traces_, mapping, &Candidate::reader) > 0; };
    if (isUsed()) return;
    for (Candidate& trace : traces_) {
      if (!trace.reader && (traces_.size() == 1 || !isReadWithoutMapping(trace))) trace.reader = mapping;
    }
    if (isUsed()) return;
    throw Error(
        fmt::format("{}: it fits none of the traces; name one with --map TRACE=MAPPING", mapping->files.front()));
  }

  /// A log must not bring a vehicle in before its trace of positions does, or back after it has left.
  void leavePresenceToOthers() {
    const auto mayTell = [](const Candidate& trace) { return !trace.reader || trace.reader->tellsPresence(); };
    if (std::ranges::none_of(traces_, mayTell)) return;
    for (const auto& [name, mapping] : maps_) {
      const auto changed = std::make_shared<Mapping>(*mapping);
      changed->othersTellPresence = true;
      for (Candidate& trace : traces_) {
        if (trace.reader == mapping) trace.reader = changed;
      }
    }
  }

  std::vector<PlannedTrace> grouped() const {
    std::vector<PlannedTrace> plan;
    for (const Candidate& trace : traces_) {
      PlannedTrace planned{{{trace.path, trace.shift}}, trace.isCapture, trace.renamers};
      if (trace.reader) {
        planned.mappings.insert(planned.mappings.begin(), trace.reader);
        planned.areCaptures = trace.reader->format == Mapping::Format::Tshark;
      }
      const auto group = std::ranges::find_if(plan, [&](const PlannedTrace& other) {
        return planned.areCaptures && other.areCaptures && other.mappings == planned.mappings;
      });
      if (group == plan.end()) {
        plan.push_back(std::move(planned));
      } else {
        group->files.push_back(planned.files.front());
      }
    }
    return plan;
  }

  const TraceRequest& request_;
  std::vector<std::pair<std::string, SharedMapping>> maps_;  ///< Each with the name of its trace, if it has one.
  std::vector<Candidate> traces_;
};

}  // namespace

std::vector<PlannedTrace> planTraces(const TraceRequest& request) { return TracePlanner(request).plan(); }

std::unique_ptr<EventSource> openPlanned(const PlannedTrace& trace, Symbols& symbols, TraceOptions options) {
  options.mapping = trace.mappings.empty() ? nullptr : trace.mappings.front();
  std::unique_ptr<EventSource> source;
  if (options.mapping && options.mapping->format == Mapping::Format::Tshark) {
    source = withSendsFirst(readThroughTshark(trace.files, symbols, options));
  } else if (trace.areCaptures) {
    source = readCaptures(trace.files, symbols, options);
  } else {
    source = shifted(openTrace(trace.files.front().path, symbols, options), trace.files.front().shift);
  }
  for (const SharedMapping& mapping : trace.mappings) source = renamed(std::move(source), *mapping, symbols);
  return source;
}

}  // namespace termos
