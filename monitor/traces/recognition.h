#pragma once

#include <string_view>

#include "traces/formats.h"

namespace termos {

/// Throws Error if there is no such format.
Opener* formatNamed(std::string_view name);

/// Throws Error, which says what the file is, unless it is text or a recording.
void refuseBinary(const Input& input);

/// The format that the first line gives away, if any: a live pipe need not wait for more.
Opener* recogniseAtOnce(const Input& input, const TraceOptions& options);

/// The input holds the whole head. Throws Error if no format fits, or several do.
Opener* recognise(const Input& input, const TraceOptions& options);

}  // namespace termos
