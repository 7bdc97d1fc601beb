#pragma once

#include <vector>

#include "cli/command.h"
#include "session/trace_set.h"

namespace termos {

/// --format, the options of the formats, and the limits of reading.
std::vector<Option> traceOptions(TraceInput& input);
Option traceOption(TraceInput& input);
Option speedOption(TraceInput& input);

}  // namespace termos
