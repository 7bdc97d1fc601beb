#include "state/nodes.h"

#include <limits>

namespace termos {
namespace {

constexpr Position kNowhere{.x = std::numeric_limits<double>::quiet_NaN()};

}  // namespace

Nodes::Nodes(Symbols& symbols)
    : symbols_(symbols), axes_{symbols.internName("x"), symbols.internName("y"), symbols.internName("z")} {}

void Nodes::keepAttribute(NameId name) {
  if (columnOf(name) != kNoColumn) return;
  if (columnOf_.size() <= indexOf(name)) columnOf_.resize(indexOf(name) + 1, kNoColumn);
  columnOf_[indexOf(name)] = static_cast<std::uint32_t>(columns_.size());
  columns_.emplace_back(count());
}

Node Nodes::add(NodeId id) {
  const auto node = static_cast<Node>(count());
  if (byId_.size() <= indexOf(id)) byId_.resize(indexOf(id) + 1, Node::None);
  byId_[indexOf(id)] = node;
  byValue_.emplace(symbols_.node(id), node);
  records_.push_back({id});
  positions_.push_back(kNowhere);
  for (std::vector<OwnedValue>& column : columns_) column.emplace_back();
  return node;
}

void Nodes::note(Node node, Change change) {
  std::uint8_t& changes = records_[indexOf(node)].changes;
  if (changes == 0) changed_.push_back(node);
  changes |= change;
}

Node Nodes::appear(NodeId id) {
  Node node = find(id);
  if (node == Node::None) node = add(id);
  if (!isPresent(node)) {
    records_[indexOf(node)].present = true;
    ++presentCount_;
    note(node, kPresence);
  }
  return node;
}

void Nodes::leave(Node node) {
  records_[indexOf(node)].present = false;
  --presentCount_;
  note(node, kPresence);
  if (hasPosition(node)) move(node, kNowhere);
  for (std::vector<OwnedValue>& column : columns_) column[indexOf(node)] = {};
}

void Nodes::move(Node node, const Position& position) {
  if (positions_[indexOf(node)] == position) return;
  positions_[indexOf(node)] = position;
  note(node, kPosition);
}

void Nodes::setAttributes(Node node, std::span<const Field> attributes) {
  for (const Field& attribute : attributes) {
    const std::uint32_t column = columnOf(attribute.name);
    if (column == kNoColumn) continue;
    OwnedValue& kept = columns_[column][indexOf(node)];
    if (kept->kind() == attribute.value.kind() && *kept == attribute.value) continue;
    kept = OwnedValue(attribute.value);
    note(node, kAttributes);
  }
}

void Nodes::commit() {
  for (const Node node : changed_) records_[indexOf(node)].changes = 0;
  changed_.clear();
}

Node Nodes::find(Value id) const {
  const auto entry = byValue_.find(id);
  return entry == byValue_.end() ? Node::None : entry->second;
}

Value Nodes::attribute(Node node, NameId name) const {
  if (name == axes_[0] || name == axes_[1] || name == axes_[2]) {
    if (!hasPosition(node)) return {};
    const Position& at = position(node);
    return Value::real(name == axes_[0] ? at.x : name == axes_[1] ? at.y : at.z);
  }
  const std::uint32_t column = columnOf(name);
  return column == kNoColumn ? Value() : *columns_[column][indexOf(node)];
}

}  // namespace termos
