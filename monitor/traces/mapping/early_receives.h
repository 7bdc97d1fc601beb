#pragma once

// With coarse times a receive may share an instant with its send, and stand before it. Then no scenario pairs the two.

#include <memory>

#include "core/event_source.h"

namespace termos {

/// Puts each such receive after its send.
std::unique_ptr<EventSource> withSendsFirst(std::unique_ptr<EventSource> source);

/// Only warns of them, for merged traces, whose order is the user's choice.
std::unique_ptr<EventSource> warningOfEarlyReceives(std::unique_ptr<EventSource> source);

}  // namespace termos
