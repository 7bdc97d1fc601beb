#pragma once

#include <vector>

#include "state/crowd.h"
#include "state/grid.h"
#include "state/rings.h"

namespace termos {

/// Turns positions into links, for any number of lists of ranges, with one grid.
class Proximity {
 public:
  /// There is at least one client, and nobody else changes their links.
  explicit Proximity(const std::vector<RangedLinks>& clients) : rings_(clients), grid_(rings_.ends().back()) {}

  /// Mends the links of the nodes that this instant moved.
  void update(const Nodes& nodes);

 private:
  enum class Turn : std::uint8_t { None, Waiting, Done };

  void measureMovers(const Nodes& nodes, bool again);
  void measureCellOf(Node node, const Nodes& nodes, bool again);

  Rings rings_;
  Grid grid_;
  Crowd crowd_;
  std::vector<Position> before_;  ///< By node: where the instant found it.
  std::vector<Node> movers_;
  std::vector<Turn> turns_;  ///< By node. Only movers have any but None.
};

}  // namespace termos
