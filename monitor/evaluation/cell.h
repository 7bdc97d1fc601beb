#pragma once

#include "state/nodes.h"

namespace termos {

/// A part of the state that can change on its own, as a hash. Two that collide only cause needless work.
enum class Cell : std::uint64_t {};

namespace cell {

inline Cell part(Node node, std::uint64_t kind, std::uint64_t which = 0) {
  return static_cast<Cell>(mixHash(std::uint64_t{indexOf(node)} << 32 | kind, which));
}

/// Its presence, attributes, position and links. None stands for an id that no node has had.
inline Cell ofNode(Node node) { return part(node, 0); }
/// The set of the nodes that are present.
inline Cell ofAllNodes() { return part(Node::None, 1); }
inline Cell ofComponent(Node node) { return part(node, 2); }
inline Cell ofHops(Node source, Node target) { return part(source, 3, indexOf(target)); }
inline Cell ofAllHops(Node source) { return part(source, 4); }
inline Cell ofKeys(Node node, NameId table) { return part(node, 5, indexOf(table)); }
inline Cell ofRow(Node node, NameId table, Value key) { return part(node, 6 + indexOf(table), key.hash()); }

}  // namespace cell
}  // namespace termos
