#pragma once

#include "core/symbols.h"
#include "session/pump.h"
#include "termos/client.h"

namespace termos {

/// Sends a trace to a monitor as one live source, and waits until the monitor has it all. Throws Error.
Ending publish(EventSource& trace, const Symbols& symbols, client::Options options, const Interrupted& interrupted);

}  // namespace termos
