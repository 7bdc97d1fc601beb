#pragma once

#include <deque>
#include <vector>

#include "state/grid.h"
#include "state/rings.h"

namespace termos {

/// Turns positions into links, for any number of lists of ranges, with one grid and one measurement of each pair.
class Proximity {
 public:
  /// There is at least one client, and nobody else changes their links.
  explicit Proximity(std::vector<RangedLinks> clients);

  /// Mends the links of the nodes that this instant moved.
  void update(const Nodes& nodes);
  /// The clients commit their own links.
  void commit(Time time, const Nodes& nodes);

 private:
  void relink(Node node, const Nodes& nodes);

  std::deque<Rings> tiers_;  ///< Longest first.
  Grid grid_;
};

}  // namespace termos
