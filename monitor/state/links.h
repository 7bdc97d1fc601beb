#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <span>
#include <vector>

#include "core/prefetch.h"
#include "state/nodes.h"

namespace termos {

/// One end's record of a link. A label of None means no link; a link that goes down stays listed until the commit.
struct Adjacent {
  Node peer = Node::None;
  NameId now = NameId::None;
  NameId before = NameId::None;       ///< Before the current instant.
  std::uint32_t change = UINT32_MAX;  ///< Its place among the instant's changes.
  Time linkedSince = 0;               ///< Both dates are those of `before`.
  Time labelSince = 0;
};

/// `before` and `now` are equal if the instant undid its own change.
struct LinkChange {
  Node a;
  Node b;
  NameId before;
  NameId now;
};

/// The labelled links, both as they are now and as they were before the current instant.
class Links {
 public:
  /// Keeps the time at which each pair lost its link, until `grace` after one of the two has left.
  void rememberLosses(Duration grace) { grace_ = std::max(grace, grace_.value_or(0)); }

  void grow(std::size_t nodeCount) {
    if (adjacent_.size() >= nodeCount) return;
    adjacent_.resize(nodeCount);
    committedAt_.resize(nodeCount, kBeforeAll);
  }
  void set(Node a, Node b, NameId label);
  void dropAllOf(Node node);
  /// One end at a time. The caller makes the two ends agree, notes each change once, and sets the pair no more in
  /// this instant.
  std::span<Adjacent> endsOf(Node node) { return adjacent_[indexOf(node)]; }
  void setEnd(Node node, Node peer, NameId label) { findOrAdd(node, peer).now = label; }
  /// `peers` are sorted and not yet listed; `labels` is by node.
  void addEnds(Node node, std::span<const Node> peers, std::span<const NameId> labels);
  void noteChange(const LinkChange& change) { changes_.push_back(change); }

  /// Ends the instant: "before" becomes what is now.
  void commit(Time time, const Nodes& nodes);

  /// Prefetches where the node's list is (depth 0), or the list unless it is a hub's.
  void anticipate(Node node, int depth = 1) const {
    if (indexOf(node) >= adjacent_.size()) return;
    if (depth == 0) return prefetch(&adjacent_[indexOf(node)]);
    if (of(node).size() < kHubDegree) prefetch(of(node));
  }

  /// Sorted by peer.
  std::span<const Adjacent> of(Node node) const { return adjacent_[indexOf(node)]; }
  const Adjacent* find(Node a, Node b) const {
    const std::span<const Adjacent> list = of(a);
    const std::size_t place = placeOf(list, b);
    return place < list.size() && list[place].peer == b ? &list[place] : nullptr;
  }
  std::span<const LinkChange> changes() const { return changes_; }
  /// When the pair last lost its link, before this instant. Needs rememberLosses.
  Time lostAt(Node a, Node b) const;

 private:
  /// From here on a list is searched, and not gone through.
  static constexpr std::size_t kHubDegree = 256;

  /// A binary search without branches on the data, which a processor could not predict.
  static std::size_t placeOf(std::span<const Adjacent> list, Node peer) {
    if (list.empty()) return 0;
    const Adjacent* first = list.data();
    for (std::size_t size = list.size(); size > 1; size -= size / 2) {
      first += first[size / 2 - 1].peer < peer ? size / 2 : 0;
    }
    return static_cast<std::size_t>(first - list.data()) + (first->peer < peer ? 1 : 0);
  }

  Adjacent& findOrAdd(Node a, Node b);
  void commitEnd(Node a, Node b, Time time);
  void commitList(Node node, Time time);
  void forgetLosses(Time time, const Nodes& nodes);

  std::vector<std::vector<Adjacent>> adjacent_;
  std::vector<LinkChange> changes_;
  std::vector<Time> committedAt_;  ///< By node: the last instant that went through its whole list.
  std::vector<Node> uncommitted_;

  std::optional<Duration> grace_;
  absl::flat_hash_map<std::uint64_t, Time> losses_;
  std::vector<Time> leftAt_;    ///< By node.
  std::size_t departures_ = 0;  ///< Since losses were last forgotten.
  std::size_t lossesKept_ = 0;
};

}  // namespace termos
