#pragma once

#include <string>

#include "session/pump.h"
#include "session/trace_set.h"

namespace termos {

struct Conversion {
  TraceInput traces;
  std::string output;
  bool overwrite = false;
  bool untilFirstEnd = false;
};

/// Throws Error if the output may not be written.
void checkConversion(const Conversion& options);

/// Writes the traces as one recording or one JSON Lines file, as the output's name says. Half a conversion never passes
/// for a trace: after an error or an interrupt, or without events, no file is written. Throws Error.
Ending convert(const Conversion& options, EventSource& source, const Symbols& symbols, const Interrupted& interrupted);

}  // namespace termos
