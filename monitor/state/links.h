#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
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
  NameId before = NameId::None;  ///< Before the current instant.
  std::uint32_t pair = 0;        ///< The place of what both ends share.
};

/// As they were before the current instant.
struct LinkDates {
  Time linkedSince = 0;  ///< Since when the pair has had any link.
  Time labelSince = 0;   ///< Since when it has had the label `before`.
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

  /// In an order that follows from the order of the changes.
  std::span<const Adjacent> of(Node node) const { return lists_[indexOf(node)].ends; }
  /// The end at `a`, or null.
  const Adjacent* find(Node a, Node b) const {
    const List& list = lists_[indexOf(a)];
    if (list.hubPlaces) return findInHub(list, b);
    for (const Adjacent& link : list.ends) {
      if (link.peer == b) return &link;
    }
    return nullptr;
  }
  const LinkDates& datesOf(const Adjacent& link) const { return pairs_[link.pair].dates; }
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
  /// The same without a search, for a pair that had no link before this instant and has not been set in it.
  void add(Node a, Node b, NameId label);
  void dropAllOf(Node node);
  /// Ends the instant: "before" becomes what is now.
  void commit(Time time, const Nodes& nodes);

 private:
  struct List {
    std::vector<Adjacent> ends;
    std::unique_ptr<absl::flat_hash_map<Node, std::uint32_t>> hubPlaces;  ///< Of a hub: where each peer is in `ends`.
    std::uint32_t degree = 0;
  };
  struct Pair {
    LinkDates dates;
    std::array<std::uint32_t, 2> places{};  ///< In the list of the lower node, and of the higher.
    std::uint32_t change = UINT32_MAX;      ///< Its place among the instant's changes.

    std::uint32_t& placeAt(Node node, Node peer) { return places[node < peer ? 0 : 1]; }
  };

  static const Adjacent* findInHub(const List& hub, Node peer);
  static void listInHub(List& hub);
  static void unlistInHub(List& hub, Node gone, std::uint32_t place);

  Adjacent& endAt(Node node, Node peer, Pair& pair) { return lists_[indexOf(node)].ends[pair.placeAt(node, peer)]; }
  std::uint32_t addPair(Node a, Node b);
  void relabel(Node a, Node b, std::uint32_t number, NameId label);
  void addEnd(Node node, Node peer, std::uint32_t number);
  void removeEnd(Node node, std::uint32_t place);
  void commitChange(const LinkChange& change, std::uint32_t number, Time time);
  void rememberNewLosses(Time time);
  void forgetLosses(Time time, const Nodes& nodes);

  std::vector<List> lists_;  ///< By node.
  std::vector<Pair> pairs_;
  std::vector<std::uint32_t> sparePairs_;
  std::vector<LinkChange> changes_;
  std::vector<std::uint32_t> changedPairs_;  ///< By change.

  std::optional<Duration> grace_;
  absl::flat_hash_map<std::uint64_t, Time> losses_;
  std::vector<Time> leftAt_;    ///< By node.
  std::size_t departures_ = 0;  ///< Since losses were last forgotten.
  std::size_t lossesKept_ = 0;
};

}  // namespace termos
