#pragma once

#include <span>
#include <vector>

#include "state/grid.h"
#include "state/links.h"

namespace termos {

/// A range as it is compared: a pair fits if its squared distance is at most `square`.
struct SquaredRange {
  double square = 0;
  NameId label = NameId::None;

  friend bool operator==(const SquaredRange&, const SquaredRange&) = default;
};

/// Links that follow from positions.
struct RangedLinks {
  Links* links = nullptr;
  std::vector<SquaredRange> reaches;  ///< Shortest first, and at least one. Their labels differ.
};

/// Keeps up the links of several lists of ranges from one record of the ring in which each pair lies.
class Rings {
 public:
  /// There is at least one client, and nobody else changes their links.
  explicit Rings(std::vector<RangedLinks> clients);
  Rings(const Rings&) = delete;
  Rings& operator=(const Rings&) = delete;

  double outermostSquare() const { return rings_.back().square; }

  // In an instant, in this order.

  void grow(std::size_t nodeCount);
  /// For each node that lost its position.
  void drop(Node node) { measured_->dropAllOf(node); }
  /// For each other node that moved. `near` are the nodes within the outermost ring, itself included.
  void relink(Node node, std::span<const Grid::Near> near, const Nodes& nodes);
  void passOnChanges();
  /// The clients commit their own links.
  void commit(Time time, const Nodes& nodes);

 private:
  /// A client whose links are derived from the measured ones.
  struct Follower {
    Links* links;
    std::vector<NameId> labels;  ///< By ring, and then None for a pair beyond them all.
  };

  void follow(const RangedLinks& client);
  NameId labelAt(double squaredDistance) const;

  std::vector<SquaredRange> rings_;  ///< The ranges of all clients, shortest first, with their labels in `measured_`.
  Links ownLinks_;
  Links* measured_ = &ownLinks_;
  std::vector<std::size_t> ringOf_;  ///< By label in `measured_`.
  std::vector<Follower> followers_;
  std::vector<std::vector<std::size_t>> followersAt_;  ///< By ring: those with a range that ends where it does.
  std::vector<NameId> labels_;  ///< Scratch for relink, by peer: its new label. All None between calls.
  std::vector<Node> gained_;
};

}  // namespace termos
