#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "core/event_source.h"
#include "core/symbols.h"
#include "traces/trace_options.h"

namespace termos {

/// The traces that a command reads.
struct TraceInput {
  std::vector<std::string> paths;
  TraceOptions options;
  std::optional<double> speed;  ///< Simulated seconds per second; empty for as fast as can be.
};

/// --format, the options of the formats, and the limits of reading.
std::vector<Option> traceOptions(TraceInput& input);
Option traceOption(TraceInput& input);
Option speedOption(TraceInput& input);

/// Opened, merged by time and paced. With more than one thread, they are read on one of their own.
std::unique_ptr<EventSource> openTraces(const TraceInput& input, Symbols& symbols, std::size_t threads = 1,
                                        bool untilFirstEnd = false);

/// The paths without their folders, numbered where two would be the same.
std::vector<std::string> traceNames(const TraceInput& input);

}  // namespace termos
