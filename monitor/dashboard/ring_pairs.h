#pragma once

#include <span>
#include <string>
#include <vector>

#include "state/nodes.h"

namespace termos {

/// The pairs of a frame's nodes that lie in one ring.
struct RingPairs {
  std::string packed;  ///< As ring_pairs.cpp describes, and page/ring_pairs.ts reads.
  bool all = true;     ///< Or there were more than a page can hold.
};

/// Puts nodes that are near each other in space near each other in the list, so that their pairs pack tightly. Those
/// without a position come first, in the order that they had.
void orderForPacking(const Nodes& nodes, std::span<Node> shown);

/// One for each of `rings`, which are lengths in metres, shortest first.
std::vector<RingPairs> findRingPairs(const Nodes& nodes, std::span<const Node> shown, std::span<const double> rings);

}  // namespace termos
