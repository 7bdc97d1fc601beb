#pragma once

#include <span>
#include <string>

#include "core/event_source.h"
#include "core/symbols.h"

namespace termos {

/// What the map draws: the nodes and the links of a topology snapshot at `time`. Of more than `mostNodes`, those
/// nearest to the `focus` nodes are kept. The page finds the links that come from ranges.
std::string frameJson(Time time, const Batch& topology, const Symbols& symbols, std::size_t mostNodes,
                      std::span<const NodeId> focus = {});

}  // namespace termos
