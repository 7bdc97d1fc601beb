#pragma once

#include <vector>

#include "traces/formats.h"

namespace termos {

/// The captures as one source, through the decoders of adapters/protocols. Throws Error.
std::unique_ptr<EventSource> readCaptures(std::vector<CaptureFile> files, Symbols& symbols,
                                          const TraceOptions& options);

/// For one that turns out to be a capture only when it is read.
Opener readCapture;

}  // namespace termos
