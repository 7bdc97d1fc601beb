#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "core/event.h"
#include "core/symbols.h"

namespace termos {

/// A node that is or was present, numbered in order of appearance. Unlike a NodeId, the number depends only on the
/// merged stream, so whatever is ordered by it comes out the same live and in a replay.
enum class Node : std::uint32_t { None = UINT32_MAX };

/// Within no range of anything.
inline constexpr Position kNowhere{.x = std::numeric_limits<double>::quiet_NaN()};

/// Presence, positions and attributes, and which nodes the current instant has changed.
class Nodes {
 public:
  /// Bits that say what about a node may have changed.
  enum Change : std::uint8_t { kPresence = 1, kPosition = 2, kAttributes = 4, kLeft = 8 };
  /// A bit for each attribute that is kept. From the 64th on, they share the last.
  using AttributeMask = std::uint64_t;
  struct Attribute {
    NameId name;
    OwnedValue value;
  };

  /// Without symbols, nodes cannot be found by value, and x, y and z are no attributes.
  explicit Nodes(Symbols* symbols);

  /// Attributes that nobody reads are not kept. Gives its bit: none for x, y and z, which change when the node moves.
  AttributeMask keepAttribute(NameId name);
  /// Keeps also those that keepAttribute has not named, for otherAttributes.
  void keepOtherAttributes() { keepsOthers_ = true; }

  Node appear(NodeId id);
  void leave(Node node);
  void move(Node node, const Position& position);
  void setAttributes(Node node, std::span<const Field> attributes);
  /// Ends the instant.
  void commit();

  /// None if it has never been present.
  Node find(NodeId id) const { return indexOf(id) < byId_.size() ? byId_[indexOf(id)] : Node::None; }
  Node find(Value id) const {
    const auto number = static_cast<std::uint64_t>(id.asInteger());
    return id.kind() == Value::Kind::Integer && number < byNumber_.size() ? byNumber_[number] : findByHash(id);
  }

  std::size_t count() const { return records_.size(); }
  std::size_t presentCount() const { return present_.size(); }
  /// In an order that follows from the order of the changes.
  std::span<const Node> present() const { return present_; }
  NodeId id(Node node) const { return records_[indexOf(node)].id; }
  Value idValue(Node node) const { return symbols_->node(id(node)); }
  bool isPresent(Node node) const { return records_[indexOf(node)].present; }
  bool hasPosition(Node node) const { return !std::isnan(position(node).x); }
  /// kNowhere if the node has none.
  const Position& position(Node node) const { return positions_[indexOf(node)]; }
  /// Missing if the node has none. x, y and z are its position.
  Value attribute(Node node, NameId name) const {
    const std::uint32_t column = columnOf(name);
    return column != kNoColumn ? *columns_[column][indexOf(node)] : coordinate(node, name);
  }
  /// In the order in which they first came. Needs keepOtherAttributes.
  std::span<const Attribute> otherAttributes(Node node) const { return others_[indexOf(node)]; }
  /// What keepAttribute gave, or 0.
  AttributeMask bitOf(NameId name) const { return columnOf(name) == kNoColumn ? 0 : bitOfColumn(columnOf(name)); }

  // What the current instant has changed. A change that it undid again is among them.

  std::span<const Node> changed() const { return changed_; }
  /// The nodes that left, each once.
  std::span<const Node> departed() const { return departed_; }
  unsigned changes(Node node) const { return records_[indexOf(node)].changes; }
  /// The bits of the attributes that changed: all of them if the node came or left.
  AttributeMask changedAttributes(Node node) const { return changedAttributes_[indexOf(node)]; }
  /// Gaining or losing its position counts.
  bool moved(Node node) const { return (changes(node) & kPosition) != 0; }
  /// Whether it left, even if it came back in the same instant.
  bool left(Node node) const { return (changes(node) & kLeft) != 0; }

 private:
  struct Record {
    NodeId id;
    bool present = false;
    std::uint8_t changes = 0;
  };
  static constexpr std::uint32_t kNoColumn = UINT32_MAX;

  Node add(NodeId id);
  Node findByHash(Value id) const;
  Value coordinate(Node node, NameId name) const;
  void note(Node node, unsigned change, AttributeMask attributes = 0);
  void setOther(Node node, const Field& attribute);
  bool isAxis(NameId name) const { return name == axes_[0] || name == axes_[1] || name == axes_[2]; }
  static AttributeMask bitOfColumn(std::uint32_t column) { return AttributeMask{1} << std::min(column, 63U); }
  std::uint32_t columnOf(NameId name) const {
    return indexOf(name) < columnOf_.size() ? columnOf_[indexOf(name)] : kNoColumn;
  }

  const Symbols* symbols_;
  std::array<NameId, 3> axes_{NameId::None, NameId::None, NameId::None};
  std::vector<Node> byId_;
  absl::flat_hash_map<Value, Node> byValue_;
  std::vector<Node> byNumber_;  ///< Simulators mostly number their nodes from 0, which needs no hashing.
  std::vector<Record> records_;
  std::vector<Position> positions_;
  std::vector<std::uint32_t> columnOf_;
  std::vector<std::vector<OwnedValue>> columns_;  ///< One per attribute that is kept, by node.
  bool keepsOthers_ = false;
  std::vector<std::vector<Attribute>> others_;  ///< By node, since their names may be as many as the nodes.
  std::vector<Node> changed_;
  std::vector<Node> departed_;
  std::vector<AttributeMask> changedAttributes_;  ///< By node.
  std::vector<Node> present_;
  std::vector<std::uint32_t> presentPlaces_;  ///< By node.
};

inline double squaredDistance(const Position& a, const Position& b) {
  const double dx = a.x - b.x;
  const double dy = a.y - b.y;
  const double dz = a.z - b.z;
  return dx * dx + dy * dy + dz * dz;
}

}  // namespace termos
