#include "state/nodes.h"

namespace termos {
namespace {

constexpr Nodes::AttributeMask kEveryAttribute = UINT64_MAX;

}  // namespace

Nodes::Nodes(Symbols* symbols) : symbols_(symbols) {
  if (symbols != nullptr) axes_ = {symbols->internName("x"), symbols->internName("y"), symbols->internName("z")};
}

Nodes::AttributeMask Nodes::keepAttribute(NameId name) {
  if (isAxis(name) || columnOf(name) != kNoColumn) return bitOf(name);
  if (columnOf_.size() <= indexOf(name)) columnOf_.resize(indexOf(name) + 1, kNoColumn);
  columnOf_[indexOf(name)] = static_cast<std::uint32_t>(columns_.size());
  columns_.emplace_back(count());
  return bitOf(name);
}

Node Nodes::add(NodeId id) {
  const auto node = static_cast<Node>(count());
  if (byId_.size() <= indexOf(id)) byId_.resize(indexOf(id) + 1, Node::None);
  byId_[indexOf(id)] = node;
  if (symbols_ != nullptr) {
    constexpr std::uint64_t kSmallNumbers = 1 << 20;
    const Value value = symbols_->node(id);
    byValue_.emplace(value, node);
    if (const auto number = static_cast<std::uint64_t>(value.asInteger());
        value.kind() == Value::Kind::Integer && number < kSmallNumbers) {
      if (byNumber_.size() <= number) byNumber_.resize(number + 1, Node::None);
      byNumber_[number] = node;
    }
  }
  records_.push_back({id});
  positions_.push_back(kNowhere);
  changedAttributes_.push_back(0);
  presentPlaces_.push_back(0);
  if (keepsOthers_) others_.emplace_back();
  for (std::vector<OwnedValue>& column : columns_) column.emplace_back();
  return node;
}

inline void Nodes::note(Node node, unsigned change, AttributeMask attributes) {
  std::uint8_t& changes = records_[indexOf(node)].changes;
  if (changes == 0) changed_.push_back(node);
  changes |= change;
  changedAttributes_[indexOf(node)] |= attributes;
}

Node Nodes::appear(NodeId id) {
  Node node = find(id);
  if (node == Node::None) node = add(id);
  if (!isPresent(node)) {
    records_[indexOf(node)].present = true;
    presentPlaces_[indexOf(node)] = static_cast<std::uint32_t>(present_.size());
    present_.push_back(node);
    note(node, kPresence, kEveryAttribute);
  }
  return node;
}

void Nodes::leave(Node node) {
  records_[indexOf(node)].present = false;
  const std::uint32_t place = presentPlaces_[indexOf(node)];
  presentPlaces_[indexOf(present_[place] = present_.back())] = place;
  present_.pop_back();
  if (!left(node)) departed_.push_back(node);
  note(node, kPresence | kLeft, kEveryAttribute);
  if (hasPosition(node)) move(node, kNowhere);
  for (std::vector<OwnedValue>& column : columns_) column[indexOf(node)] = {};
  if (keepsOthers_) others_[indexOf(node)] = std::vector<Attribute>();
}

void Nodes::move(Node node, const Position& position) {
  if (positions_[indexOf(node)] == position) return;
  positions_[indexOf(node)] = position;
  note(node, kPosition);
}

void Nodes::setAttributes(Node node, std::span<const Field> attributes) {
  for (const Field& attribute : attributes) {
    const std::uint32_t column = columnOf(attribute.name);
    if (column == kNoColumn) {
      if (keepsOthers_) setOther(node, attribute);
      continue;
    }
    OwnedValue& kept = columns_[column][indexOf(node)];
    if (kept->kind() == attribute.value.kind() && *kept == attribute.value) continue;
    kept.assign(attribute.value);
    note(node, kAttributes, bitOfColumn(column));
  }
}

void Nodes::setOther(Node node, const Field& attribute) {
  std::vector<Attribute>& others = others_[indexOf(node)];
  const auto known = std::ranges::find(others, attribute.name, &Attribute::name);
  if (known == others.end()) {
    others.push_back({attribute.name, OwnedValue(attribute.value)});
  } else {
    known->value.assign(attribute.value);
  }
}

void Nodes::commit() {
  for (const Node node : changed_) {
    records_[indexOf(node)].changes = 0;
    changedAttributes_[indexOf(node)] = 0;
  }
  changed_.clear();
  departed_.clear();
}

Node Nodes::findByHash(Value id) const {
  const auto entry = byValue_.find(id);
  return entry == byValue_.end() ? Node::None : entry->second;
}

Value Nodes::coordinate(Node node, NameId name) const {
  if (!isAxis(name) || !hasPosition(node)) return {};
  const Position& at = position(node);
  return Value::real(name == axes_[0] ? at.x : name == axes_[1] ? at.y : at.z);
}

}  // namespace termos
