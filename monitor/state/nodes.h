#pragma once

#include <absl/container/flat_hash_map.h>

#include <cmath>
#include <span>
#include <vector>

#include "core/event.h"
#include "core/symbols.h"

namespace termos {

/// A node that is or was present, numbered in order of appearance. Unlike a NodeId, the number depends only on the
/// merged stream, so whatever is ordered by it comes out the same live and in a replay.
enum class Node : std::uint32_t { None = UINT32_MAX };

/// Presence, positions and attributes, and which nodes the current instant has changed.
class Nodes {
 public:
  /// Bits that say what about a node may have changed.
  enum Change : std::uint8_t { kPresence = 1, kPosition = 2, kAttributes = 4 };

  explicit Nodes(Symbols& symbols);

  /// Attributes that nobody reads are not kept.
  void keepAttribute(NameId name);

  Node appear(NodeId id);
  void leave(Node node);
  void move(Node node, const Position& position);
  void setAttributes(Node node, std::span<const Field> attributes);
  /// Ends the instant.
  void commit();

  /// None if it has never been present.
  Node find(NodeId id) const { return indexOf(id) < byId_.size() ? byId_[indexOf(id)] : Node::None; }
  Node find(Value id) const;

  std::size_t count() const { return records_.size(); }
  std::size_t presentCount() const { return presentCount_; }
  NodeId id(Node node) const { return records_[indexOf(node)].id; }
  Value idValue(Node node) const { return symbols_.node(id(node)); }
  bool isPresent(Node node) const { return records_[indexOf(node)].present; }
  bool hasPosition(Node node) const { return !std::isnan(position(node).x); }
  /// Its x is NaN if the node has none, so that it is within no range of anything.
  const Position& position(Node node) const { return positions_[indexOf(node)]; }
  /// Missing if the node has none. x, y and z are its position.
  Value attribute(Node node, NameId name) const;

  std::span<const Node> changed() const { return changed_; }
  unsigned changes(Node node) const { return records_[indexOf(node)].changes; }
  bool moved(Node node) const { return (changes(node) & kPosition) != 0; }

 private:
  struct Record {
    NodeId id;
    bool present = false;
    std::uint8_t changes = 0;
  };
  static constexpr std::uint32_t kNoColumn = UINT32_MAX;

  Node add(NodeId id);
  void note(Node node, Change change);
  std::uint32_t columnOf(NameId name) const {
    return indexOf(name) < columnOf_.size() ? columnOf_[indexOf(name)] : kNoColumn;
  }

  const Symbols& symbols_;
  std::array<NameId, 3> axes_;
  std::vector<Node> byId_;
  absl::flat_hash_map<Value, Node> byValue_;
  std::vector<Record> records_;
  std::vector<Position> positions_;
  std::vector<std::uint32_t> columnOf_;
  std::vector<std::vector<OwnedValue>> columns_;  ///< One per attribute that is kept, by node.
  std::vector<Node> changed_;
  std::size_t presentCount_ = 0;
};

inline double squaredDistance(const Position& a, const Position& b) {
  const double dx = a.x - b.x;
  const double dy = a.y - b.y;
  const double dz = a.z - b.z;
  return dx * dx + dy * dy + dz * dz;
}

}  // namespace termos
