#pragma once

// Which of a command's files are read together, by which mapping, and how far each is shifted.

#include <memory>
#include <string>
#include <vector>

#include "core/event_source.h"
#include "core/symbols.h"
#include "traces/mapping/mapping.h"
#include "traces/trace_options.h"

namespace termos {

/// As it was typed.
struct TraceRequest {
  std::vector<std::string> paths;   ///< Files, pipes and folders.
  std::vector<std::string> maps;    ///< [TRACE=]MAPPING
  std::vector<std::string> shifts;  ///< [TRACE=]SECONDS
  std::string format;
  std::string shippedMappings;  ///< A folder.
};

/// One source of events.
struct PlannedTrace {
  std::vector<CaptureFile> files;  ///< One, unless they are captures.
  bool areCaptures = false;
  std::vector<std::shared_ptr<const Mapping>> mappings;  ///< If one has a format, it is the first.
};

/// It looks into files, but not into pipes. Throws Error.
std::vector<PlannedTrace> planTraces(const TraceRequest& request);

/// Read, renamed and shifted. Throws Error.
std::unique_ptr<EventSource> openPlanned(const PlannedTrace& trace, Symbols& symbols, TraceOptions options);

}  // namespace termos
