#pragma once

#include <memory>

#include "core/event_source.h"

namespace termos {

/// The same stream, held back to `speed` simulated seconds per second from its first event on. Time is promised as it
/// passes, so a deadline between two events fires when it is due.
std::unique_ptr<EventSource> paced(std::unique_ptr<EventSource> source, double speed);

}  // namespace termos
