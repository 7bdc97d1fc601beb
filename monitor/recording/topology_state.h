#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "core/event_source.h"

namespace termos {

/// What the events so far have said about nodes and links, whatever the scenarios.
class TopologyState {
 public:
  /// Whole instants.
  void apply(std::span<const Event> events);
  /// At least the number of events in a snapshot's links and present nodes.
  std::size_t size() const { return nodes_.size() + links_.size(); }
  /// One instant that builds this state from nothing.
  Batch snapshot(Time time);

 private:
  enum class Presence : std::uint8_t { Never, Present, Left };
  struct Node {
    Presence presence = Presence::Never;
    std::uint32_t life = 0;  ///< Counts its leaves, which is how a link is known to have gone with one.
    std::optional<Position> position;
    std::vector<std::pair<NameId, OwnedValue>> attributes;
  };
  struct Link {
    NameId label;
    std::pair<std::uint32_t, std::uint32_t> lives;
  };
  using Pair = std::pair<NodeId, NodeId>;

  Node& node(NodeId id) {
    if (indexOf(id) >= nodes_.size()) nodes_.resize(indexOf(id) + 1);
    return nodes_[indexOf(id)];
  }
  void change(const Event& event);
  static void merge(Node& node, const Field& attribute);
  void admitNewcomers();
  std::pair<std::uint32_t, std::uint32_t> lives(Pair pair) const {
    return {nodes_[indexOf(pair.first)].life, nodes_[indexOf(pair.second)].life};
  }

  std::vector<Node> nodes_;
  absl::flat_hash_map<Pair, Link> links_;
  std::vector<NodeId> newcomers_;  ///< Never present, with a step in this instant: they appear after its changes.
};

}  // namespace termos
