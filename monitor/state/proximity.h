#pragma once

#include <vector>

#include "state/grid.h"
#include "state/links.h"

namespace termos {

struct LabelledRange {
  NameId label = NameId::None;
  double metres = 0;

  friend bool operator==(const LabelledRange&, const LabelledRange&) = default;
};

/// Turns positions into links.
class Proximity {
 public:
  /// `ranges` has the shortest first, and at least one.
  explicit Proximity(std::vector<LabelledRange> ranges);

  /// Mends the links of the nodes that this instant moved.
  void update(const Nodes& nodes, Links& links);

 private:
  NameId labelAt(double squaredDistance) const;
  void relink(Node node, const Nodes& nodes, Links& links);

  std::vector<LabelledRange> ranges_;
  std::vector<double> shorterSquares_;  ///< Of all ranges but the longest.
  Grid grid_;
  std::vector<NameId> labels_;  ///< By node: its label to the node in hand. All None between two of those.
  std::vector<Node> gained_;
};

}  // namespace termos
