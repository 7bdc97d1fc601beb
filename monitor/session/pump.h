#pragma once

#include <functional>

#include "core/ending.h"

namespace termos {

/// Says whether the user wants the work stopped. Any thread may ask, and often.
using Interrupted = std::function<bool()>;

/// Reads a source for work that gives no verdicts, until its end or an interrupt. The ending has a doubt if it was cut
/// off, or had no events.
Ending pump(EventSource& source, const Interrupted& interrupted, const std::function<void(Batch&)>& take);

}  // namespace termos
