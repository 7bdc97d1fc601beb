#pragma once

#include <vector>

#include "cli/command.h"
#include "session/trace_set.h"
#include "session/typed_time.h"

namespace termos {

/// --format, the options of the formats, and the limits of reading.
std::vector<Option> traceOptions(TraceInput& input);
Option traceOption(TraceInput& input);
/// For the commands that read traces and no scenarios: FILE…, or --trace as the others have it, and traceOptions.
void addTraceArguments(Command& command, TraceInput& input);
Option speedOption(TraceInput& input);

/// The time that follows a flag, or none if the text is empty. Throws Error.
std::optional<TypedTime> timeOption(std::string_view flag, const std::string& text);

}  // namespace termos
