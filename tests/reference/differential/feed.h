#pragma once

#include <cstdint>
#include <memory>

#include "checker/trace.h"
#include "core/event_source.h"
#include "core/symbols.h"

namespace termos::reference {

/// Ways to hand the same trace to the engine.
enum class Feed : std::uint8_t {
  OneBatch,
  SmallBatches,  ///< Cut at random, with promises between instants and in place of ticks.
  Sources,       ///< Dealt to three sources and merged again.
};

std::unique_ptr<EventSource> makeSource(const Trace& trace, Feed feed, Symbols& symbols);

}  // namespace termos::reference
