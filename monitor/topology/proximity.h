#pragma once

#include <vector>

#include "topology/grid.h"
#include "topology/links.h"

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
  explicit Proximity(std::vector<LabelledRange> ranges) : ranges_(std::move(ranges)), grid_(ranges_.back().metres) {}

  /// Mends the links of the nodes that this instant moved.
  void update(const Nodes& nodes, Links& links);

 private:
  NameId labelAt(double squaredDistance) const;
  void relink(Node node, const Nodes& nodes, Links& links);

  std::vector<LabelledRange> ranges_;
  Grid grid_;
  std::vector<std::uint64_t> seen_;  ///< By node: the last relink that found it among the links already listed.
  std::uint64_t relinks_ = 0;
};

}  // namespace termos
