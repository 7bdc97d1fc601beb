#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "state/nodes.h"

namespace termos {

/// One end's record of a link. A label of None means no link; a link that goes down stays listed until the commit.
struct Adjacent {
  Node peer = Node::None;
  NameId now = NameId::None;
  NameId before = NameId::None;       ///< Before the current instant.
  std::uint32_t change = UINT32_MAX;  ///< Its place among the instant's changes.
  Time linkedSince = 0;               ///< Since when the pair has had any link, as of before the current instant.
  Time labelSince = 0;                ///< Since when it has had the label `before`.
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

  /// Sorted by peer, unless the node is a hub, with some hundreds of links or more. Their order then follows from the
  /// order of the changes.
  std::span<const Adjacent> of(Node node) const { return lists_[indexOf(node)].ends; }
  const Adjacent* find(Node a, Node b) const {
    const List& list = lists_[indexOf(a)];
    const std::size_t place = list.hubPlaces ? placeInHub(list, b) : placeInSorted(list.ends, b);
    return place < list.ends.size() && list.ends[place].peer == b ? &list.ends[place] : nullptr;
  }
  /// False only for a node that has appeared in an instant which is still being applied.
  bool lists(Node node) const { return indexOf(node) < lists_.size(); }
  /// How many links the node has now.
  std::size_t degree(Node node) const { return lists_[indexOf(node)].degree; }
  /// The links that the current instant changed, each pair at most once.
  std::span<const LinkChange> changes() const { return changes_; }
  /// When the pair last lost its link, before this instant. Needs rememberLosses.
  Time lostAt(Node a, Node b) const;

  // The rest is for State, which alone changes links.

  void grow(std::size_t nodeCount) {
    if (lists_.size() < nodeCount) lists_.resize(nodeCount);
  }
  void set(Node a, Node b, NameId label);
  void dropAllOf(Node node);
  /// Ends the instant: "before" becomes what is now.
  void commit(Time time, const Nodes& nodes);

  /// For a caller that goes through whole lists with the next four calls, which change one end at a time. It makes the
  /// two ends agree, notes each change once, and sets the pair no more in this instant. No node becomes a hub.
  void changeInBulk() { inBulk_ = true; }
  std::span<Adjacent> endsOf(Node node) { return lists_[indexOf(node)].ends; }
  void setEnd(Node node, Node peer, NameId label) { findOrAdd(node, peer).now = label; }
  /// `peers` are sorted and not yet listed; `labels` is by node.
  void addEnds(Node node, std::span<const Node> peers, std::span<const NameId> labels);
  void noteChange(const LinkChange& change) {
    changes_.push_back(change);
    recount(change.a, change.b, change.before, change.now);
  }

 private:
  struct List {
    std::vector<Adjacent> ends;
    std::unique_ptr<absl::flat_hash_map<Node, std::size_t>> hubPlaces;  ///< Of a hub: where each peer is in `ends`.
    std::uint32_t degree = 0;
    bool changed = false;  ///< Only within commitWholeLists.
  };

  /// A binary search without branches on the data, which a processor could not predict.
  static std::size_t placeInSorted(std::span<const Adjacent> ends, Node peer) {
    if (ends.empty()) return 0;
    const Adjacent* first = ends.data();
    for (std::size_t size = ends.size(); size > 1; size -= size / 2) {
      first += first[size / 2 - 1].peer < peer ? size / 2 : 0;
    }
    return static_cast<std::size_t>(first - ends.data()) + (first->peer < peer ? 1 : 0);
  }
  /// Past the end if the peer is not listed.
  static std::size_t placeInHub(const List& hub, Node peer);
  static Adjacent& findOrAddInHub(List& hub, Node peer);
  static void commitInHub(List& hub, Node peer, Time time);

  void recount(Node a, Node b, NameId from, NameId to) {
    const std::uint32_t gain = (to != NameId::None ? 1U : 0U) - (from != NameId::None ? 1U : 0U);
    lists_[indexOf(a)].degree += gain;
    lists_[indexOf(b)].degree += gain;
  }
  Adjacent& findOrAdd(Node a, Node b);
  void commitEnd(Node a, Node b, Time time);
  void commitWholeLists(Time time);
  void rememberNewLosses(Time time);
  void forgetLosses(Time time, const Nodes& nodes);

  std::vector<List> lists_;  ///< By node.
  bool inBulk_ = false;
  std::vector<LinkChange> changes_;
  std::vector<List*> changedLists_;

  std::optional<Duration> grace_;
  absl::flat_hash_map<std::uint64_t, Time> losses_;
  std::vector<Time> leftAt_;    ///< By node.
  std::size_t departures_ = 0;  ///< Since losses were last forgotten.
  std::size_t lossesKept_ = 0;
};

}  // namespace termos
