#pragma once

#include <span>
#include <vector>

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

/// The ranges of all clients together cut the space around a node into rings. A pair that goes from one ring to another
/// has crossed the ends of some ranges, and only the clients that own those are told. So a further client costs only as
/// much as its links change.
class Rings {
 public:
  /// There is at least one client, and nobody else changes their links.
  explicit Rings(const std::vector<RangedLinks>& clients);

  /// The squares of the ranges, shortest first and each once.
  std::span<const double> ends() const { return ends_; }
  /// The pair's squared distance has changed. It is NaN while one of the two has no position. `again` if this
  /// instant may have moved the pair already.
  void move(Node a, Node b, double before, double now, bool again);

 private:
  struct Client {
    Links* links;
    std::vector<NameId> labels;  ///< By ring, and then None for a pair beyond them all.
  };

  std::size_t ringAt(double squaredDistance) const;

  std::vector<double> ends_;
  std::vector<Client> clients_;
  std::vector<std::vector<std::size_t>> clientsAt_;  ///< By ring: those with a range that ends where it does.
};

}  // namespace termos
