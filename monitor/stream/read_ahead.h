#pragma once

#include <memory>

#include "core/event_source.h"

namespace termos {

/// Runs `source` on a thread, a few batches ahead of the reader. The thread starts, and begins to intern, with the
/// first call of next(). What the source throws is thrown by next(), after the batches that came before it.
std::unique_ptr<EventSource> readAhead(std::unique_ptr<EventSource> source);

}  // namespace termos
