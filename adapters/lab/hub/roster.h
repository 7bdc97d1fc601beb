#pragma once

#include <vector>

#include "core/symbols.h"
#include "lab/addresses.h"

namespace termos::lab {

/// Which node has which number, and so which addresses.
class Roster {
 public:
  explicit Roster(Symbols& symbols) : symbols_(symbols) {}

  NodeId enrol(Number number, std::string_view id) {
    if (nodes_.size() <= number) nodes_.resize(number + 1, NodeId::None);
    return nodes_[number] = symbols_.internNode(Value::text(id));
  }

  /// None if there is no such node.
  NodeId node(Number number) const { return number < nodes_.size() ? nodes_[number] : NodeId::None; }
  bool has(Number number) const { return node(number) != NodeId::None; }
  /// Missing if there is no such node.
  Value id(Number number) const { return has(number) ? symbols_.node(node(number)) : Value(); }

 private:
  Symbols& symbols_;
  std::vector<NodeId> nodes_;
};

}  // namespace termos::lab
