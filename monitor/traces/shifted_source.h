#pragma once

#include <memory>

#include "core/event_source.h"

namespace termos {

/// The same events, later by `shift`.
std::unique_ptr<EventSource> shifted(std::unique_ptr<EventSource> source, Duration shift);

}  // namespace termos
