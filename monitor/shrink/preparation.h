#pragma once

#include <filesystem>

#include "shrink/original.h"
#include "shrink/shrinking.h"

namespace termos::shrink {

/// Throws Error for whatever would make the work fail later.
void checkOptions(const ShrinkOptions& options);

/// As events if the output is JSON Lines, and as plain lines if it keeps another format of the input's. It may leave a
/// file in the folder. Throws Error.
Original readOriginal(const ShrinkOptions& options, const std::filesystem::path& folder,
                      const Interrupted& interrupted);

}  // namespace termos::shrink
