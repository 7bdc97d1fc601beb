#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/event_source.h"
#include "core/symbols.h"
#include "recording/run_description.h"
#include "traces/trace_options.h"

namespace termos {

/// A trace in any supported format, gzipped or not; "-" is standard input. It interns nothing and waits for no bytes
/// before its first next(). Throws Error if the file can't be read, or is no trace.
std::unique_ptr<EventSource> openTrace(const std::string& path, Symbols& symbols, const TraceOptions& options = {});

/// "jsonl, mcap, …", for --format.
std::string traceFormatNames();

/// Among a recording's options, if its input could not show receives.
inline constexpr std::string_view kSendsOnlyOption = "sends-only";
bool showsOnlySends(const RunSetup& setup);

/// What a recording says of its run. Empty for another kind of trace, and for a pipe, which can be read only once.
std::optional<RunSetup> readRecordedSetup(const std::string& path, const TraceOptions& options = {});

}  // namespace termos
