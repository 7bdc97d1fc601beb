#pragma once

#include <vector>

#include "state/grid.h"
#include "state/links.h"

namespace termos {

/// A range as it is compared: a pair fits if its squared distance is at most `square`.
struct Reach {
  double square = 0;
  NameId label = NameId::None;

  friend bool operator==(const Reach&, const Reach&) = default;
};

/// Turns positions into links, for any number of lists of ranges, with one grid and one measurement of each pair.
class Proximity {
 public:
  struct Client {
    Links* links = nullptr;      ///< Nobody else changes them.
    std::vector<Reach> reaches;  ///< Shortest first, and at least one. Their labels differ.
  };
  /// There is at least one client.
  explicit Proximity(std::vector<Client> clients);
  Proximity(const Proximity&) = delete;
  Proximity& operator=(const Proximity&) = delete;

  /// Mends the links of the nodes that this instant moved.
  void update(const Nodes& nodes);
  /// The clients commit their own links.
  void commit(Time time, const Nodes& nodes);

 private:
  /// A client whose links are derived from the measured ones.
  struct Follower {
    Links* links;
    std::vector<NameId> labels;  ///< By ring, and then None for a pair beyond them all.
  };

  void follow(const Client& client);
  NameId labelAt(double squaredDistance) const;
  void relink(Node node, const Nodes& nodes);
  void passOn(const LinkChange& change);

  std::vector<Reach> rings_;  ///< The ranges of all clients, shortest first, with their labels in `measured_`.
  Grid grid_;
  Links ownLinks_;
  Links* measured_ = &ownLinks_;
  std::vector<std::size_t> ringOf_;  ///< By label in `measured_`.
  std::vector<Follower> followers_;
  std::vector<std::vector<std::size_t>> followersAt_;  ///< By ring: those with a range that ends where it does.
  std::vector<NameId> labels_;  ///< By node: its label to the node in hand. All None between two of those.
  std::vector<Node> gained_;
};

}  // namespace termos
