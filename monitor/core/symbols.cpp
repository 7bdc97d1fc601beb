#include "core/symbols.h"

namespace termos {

NodeId Symbols::internOtherNode(Value id) {
  constexpr std::uint64_t kSmallIds = 1 << 20;
  if (const auto known = nodeIds_.find(id); known != nodeIds_.end()) return known->second;
  const Value kept = id.copyTo(arena_);
  const auto node = static_cast<NodeId>(nodes_.append(kept, arena_));
  const auto number = static_cast<std::uint64_t>(id.asInteger());
  if (id.kind() == Value::Kind::Integer && number < kSmallIds) {
    if (number >= smallNodes_.size()) smallNodes_.resize(number + 1, NodeId::None);
    smallNodes_[number] = node;
  } else {
    nodeIds_.emplace(kept, node);
  }
  return node;
}

NameId Symbols::internName(std::string_view name) {
  if (const auto known = nameIds_.find(name); known != nameIds_.end()) return known->second;
  const std::string_view kept = arena_.copy(name);
  const auto id = static_cast<NameId>(names_.append(kept, arena_));
  nameIds_.emplace(kept, id);
  return id;
}

}  // namespace termos
