#pragma once

// Each node carries the number of its connected component, and only the smaller side of a change is numbered anew.
//
// An instant's new links come first, while the lost ones still count. One that joins two components renumbers the
// smaller. Then the lost links are taken out one by one: a search spreads from both ends in turn, until the two meet,
// which in a radio network is soon, or one runs out of nodes, which then are a component of their own.

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <array>
#include <vector>

#include "state/links.h"

namespace termos {

class Components {
 public:
  /// Of the links as they are now.
  Components(const Links& links, std::size_t nodeCount);

  /// Between State::apply and State::commit. Gives the nodes that it has numbered anew.
  std::span<const Node> refresh(std::size_t nodeCount);
  bool together(Node a, Node b) const { return numbers_[indexOf(a)] == numbers_[indexOf(b)]; }

 private:
  using Number = std::uint64_t;
  /// A breadth-first search within one component.
  struct Spread {
    std::vector<Node> found;
    std::size_t next = 0;
    std::uint64_t mark = 0;
  };

  void grow(std::size_t nodeCount);
  bool counts(Node node, const Adjacent& link) const;
  void begin(Spread& spread, Node node);
  /// Goes on from one node, and says whether that met `other`.
  bool step(Spread& spread, const Spread& other);
  void join(Node a, Node b);
  void part(Node a, Node b);
  void renumber(std::span<const Node> nodes, Number number);

  const Links& links_;
  std::vector<Number> numbers_;  ///< By node.
  absl::flat_hash_map<Number, std::size_t> sizes_;
  Number lastNumber_ = 0;
  std::vector<Node> renumbered_;

  absl::flat_hash_set<std::pair<Node, Node>> stillCounted_;  ///< The lost links that are yet to be taken out.
  std::array<Spread, 2> spreads_;
  std::vector<std::uint64_t> marks_;  ///< By node: the search that last found it.
  std::uint64_t lastMark_ = 0;
};

}  // namespace termos
