#pragma once

// Answers `connected` and `hops` for all matches of a shard, and says which answers an instant changed.
//
// The first question about a node's hops measures its distance to all others, and those are kept. Most changes of links
// leave them right: a new link matters only if its ends are more than one hop apart in distance, and a lost one only if
// its farther end has no other neighbour as near. Otherwise they are measured again, or dropped if nobody has asked
// since the last time.

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <vector>

#include "evaluation/cell.h"
#include "evaluation/components.h"

namespace termos {

class Paths {
 public:
  /// Before the first instant, if paths are read.
  void follow(const Nodes& nodes, const Links& links) {
    nodes_ = &nodes;
    links_ = &links;
  }

  /// Between State::apply and State::commit, before any question.
  void refresh();
  std::span<const Cell> changed() const { return changed_; }

  // Both nodes are present. `read` gets the cells on which the answer rests.

  bool connected(Node a, Node b, std::vector<Cell>& read);
  /// Empty if there is no path.
  std::optional<std::uint32_t> hops(Node a, Node b, std::vector<Cell>& read);

 private:
  static constexpr std::uint32_t kNoPath = UINT32_MAX;

  struct Distances {
    std::vector<std::uint32_t> to;  ///< By node. The nodes that came later are not listed.
    bool asked = true;

    std::uint32_t of(Node node) const { return indexOf(node) < to.size() ? to[indexOf(node)] : kNoPath; }
  };

  Distances measure(Node source);
  bool isOutdated(const Distances& distances, const LinkChange& change) const;
  /// False if they are to be dropped.
  bool refresh(Node source, Distances& distances);

  const Nodes* nodes_ = nullptr;
  const Links* links_ = nullptr;
  std::optional<Components> components_;
  absl::flat_hash_map<Node, Distances> bySource_;
  Node lastUnknown_ = Node::None;
  std::vector<Node> queue_;
  std::vector<Cell> changed_;
  std::vector<Cell> dropped_;  ///< For lack of room. Those who read them must ask again after the next change.
};

}  // namespace termos
