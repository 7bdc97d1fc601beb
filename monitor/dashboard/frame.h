#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/symbols.h"
#include "language/scenario.h"
#include "state/full_state.h"

namespace termos {

/// The lengths of all the scenarios' ranges, shortest first and each once. A pair's ring is the first of them that
/// fits. A frame lists pairs by ring, and so has the links of every scenario file without repeating a pair.
std::vector<double> ringsOf(std::span<const Scenario> scenarios);
/// Those up to a range's end.
std::span<const double> ringsWithin(std::span<const double> rings, double metres);

struct FrameOptions {
  std::size_t mostNodes = 0;
  std::span<const double> rings;
  std::span<const NodeId> focus;  ///< Of too many nodes, those nearest to these are kept.
};

/// What the map draws at `time`: the nodes, the links of `link` events, and the pairs in each ring.
std::string frameJson(Time time, const FullState& state, const Symbols& symbols, const FrameOptions& options);

}  // namespace termos
