#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/event_source.h"
#include "core/symbols.h"
#include "history/cursor.h"
#include "traces/trace_options.h"

namespace termos {

/// The traces that a command reads.
struct TraceInput {
  std::vector<std::string> paths;
  TraceOptions options;
  std::optional<double> speed;  ///< Simulated seconds per second; empty for as fast as can be.
};

/// Opened, merged by time and paced. With more than one thread, they are read on one of their own.
std::unique_ptr<EventSource> openTraces(const TraceInput& input, Symbols& symbols, std::size_t threads = 1,
                                        bool untilFirstEnd = false);

/// The paths without their folders, numbered where two would be the same.
std::vector<std::string> traceNames(const TraceInput& input);

/// Reads the traces again; a recording, by seeking. Empty if there are none, or one is a pipe.
Reopen reopener(TraceInput traces, bool untilFirstEnd);

}  // namespace termos
