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
  std::optional<double> speed;      ///< Simulated seconds per second; empty for as fast as can be.
  std::vector<std::string> maps;    ///< [TRACE=]MAPPING
  std::vector<std::string> shifts;  ///< [TRACE=]SECONDS
  std::string capture;              ///< "node", "network" or empty.
};

/// Opened, merged by time and paced. With more than one thread, they are read on one of their own.
std::unique_ptr<EventSource> openTraces(const TraceInput& input, Symbols& symbols, std::size_t threads = 1,
                                        bool untilFirstEnd = false);

/// The paths without their folders, numbered where two would be the same.
std::vector<std::string> traceNames(const TraceInput& input);

/// The files that are read: with those in folders, and the mappings.
std::vector<std::string> filesOf(const TraceInput& input);

/// What tells, by their first event, that the traces cannot show receives. Null if that is not to be expected.
std::shared_ptr<const std::atomic<bool>> sendsOnlySign(const TraceInput& input);

/// Whether it is one recording in a file, read as it is, and so one in which a reader can seek.
bool isPlainRecording(const TraceInput& input);

/// Reads the traces again; a recording, by seeking. Empty if there are none, or one is a pipe.
Reopen reopener(TraceInput traces, bool untilFirstEnd);

}  // namespace termos
