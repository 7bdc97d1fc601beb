#include "sending/encoder.h"

#include <cmath>

#include "wire/frames.h"

namespace termos::client {
namespace {

constexpr std::uint64_t kSmallIds = 1 << 20;

bool isId(const Node& node) {
  return node.kind() == Value::Kind::Integer || node.kind() == Value::Kind::Unsigned ||
         node.kind() == Value::Kind::Text;
}

std::string spell(const Value& value) {
  if (value.kind() == Value::Kind::Text) return std::string(value.asText());
  if (value.kind() == Value::Kind::Unsigned) return std::to_string(static_cast<std::uint64_t>(value.asInteger()));
  return std::to_string(value.asInteger());
}

bool sameNode(const Node& left, const Node& right) {
  if (left.kind() != right.kind()) return spell(left) == spell(right);
  return left.kind() == Value::Kind::Text ? left.asText() == right.asText() : left.asInteger() == right.asInteger();
}

std::string spell(Time time) {
  const auto count = static_cast<std::uint64_t>(time.count());
  const std::uint64_t size = time.count() < 0 ? 0 - count : count;
  std::string fraction = std::to_string(size % 1'000'000'000 + 1'000'000'000).replace(0, 1, ".");
  fraction.erase(fraction.find_last_not_of(".0") + 1);
  return (time.count() < 0 ? "-" : "") + std::to_string(size / 1'000'000'000) + fraction + " s";
}

bool isLinkChange(EventKind kind) { return kind == EventKind::Link || kind == EventKind::Unlink; }
bool isRowChange(EventKind kind) { return kind == EventKind::Put || kind == EventKind::Erase; }
bool isStep(EventKind kind) { return kind >= EventKind::Send && kind <= EventKind::Action; }

}  // namespace

std::uint32_t& Encoder::Numbers::operator[](std::string_view text) {
  const std::uint64_t address = reinterpret_cast<std::uintptr_t>(text.data());
  Map::value_type*& recent = byAddress_[address * 0x9e3779b97f4a7c15ULL >> 56];
  if (recent == nullptr || recent->first != text) {
    auto entry = numbers_.find(text);
    if (entry == numbers_.end()) entry = numbers_.emplace(texts_.emplace_back(text), wire::kNone).first;
    recent = &*entry;
  }
  return recent->second;
}

bool Encoder::add(const Event& event) {
  if (!check(event)) return false;
  latest_ = event.time;
  const bool step = isStep(event.kind);
  const bool row = isRowChange(event.kind);
  if (row) usesTables_ = true;
  if (event.kind == EventKind::Position) {
    for (const double axis : {event.position.x, event.position.y, event.position.z}) columns_.addReal(axis);
  }
  const wire::ValueKind id = step || row ? addValue(event.id) : wire::ValueKind::Missing;
  if (step || event.kind <= EventKind::Node || event.kind == EventKind::Put) {
    for (const Field& field : event.fields) {
      if (field.value.kind() != Value::Kind::Missing) columns_.addSlot(numberName(field.name), addValue(field.value));
    }
  }
  const std::uint32_t node = event.kind != EventKind::Tick ? numberNode(event.node) : wire::kNone;
  const std::uint32_t peer = step || isLinkChange(event.kind) ? numberNode(event.peer) : wire::kNone;
  const std::uint32_t name = step || row || event.kind == EventKind::Link ? numberName(event.name) : wire::kNone;
  columns_.addEvent(event.time.count(), static_cast<wire::EventKind>(event.kind), node, peer, name, id);
  return true;
}

bool Encoder::check(const Event& event) {
  if (event.time == Time::min() || event.time == Time::max()) return refuse(event, "a time out of range");
  if (event.time < latest_) return refuse(event, "went back in time, from " + spell(latest_));
  if (event.time <= promised_) return refuse(event, "went back in time, after it had promised " + spell(promised_));
  if (event.kind == EventKind::Tick) return true;
  const bool needsPeer = isLinkChange(event.kind);
  if (!isId(event.node) || (!isId(event.peer) && (needsPeer || event.peer.kind() != Value::Kind::Missing))) {
    return refuse(event, "a node's id is neither an integer nor text");
  }
  if (needsPeer && sameNode(event.node, event.peer)) {
    return refuse(event, "node " + spell(event.node) + " cannot be linked to itself");
  }
  if (isRowChange(event.kind)) {
    if (event.name == "link")
      return refuse(event, "the table \"link\" is built in, and only link and unlink change it");
    if (event.id.kind() == Value::Kind::Missing || event.id.kind() == Value::Kind::Set) {
      return refuse(event,
                    "a key of the table \"" + std::string(event.name) + "\" is no boolean, finite number or text");
    }
  }
  const Position& at = event.position;
  if (event.kind == EventKind::Position && !(std::isfinite(at.x) && std::isfinite(at.y) && std::isfinite(at.z))) {
    return refuse(event, "the position of node " + spell(event.node) + " is not finite");
  }
  return true;
}

bool Encoder::refuse(const Event& event, std::string_view what) {
  problem_ = "at " + spell(event.time) + ": " + std::string(what);
  return false;
}

bool Encoder::promise(Time time) {
  if (time == Time::max()) {
    problem_ = "a promise out of range; to promise everything, end";
    return false;
  }
  if (time > promised_) {
    promised_ = time;
    columns_.promise(time.count());
  }
  return true;
}

std::string_view Encoder::finish(std::uint64_t sequence, bool end) {
  frame_.Clear();
  return wire::finishFrame(frame_, wire::CreateData(frame_, sequence, columns_.finish(frame_), end));
}

std::uint32_t Encoder::numberNode(const Node& node) {
  if (node.kind() == Value::Kind::Missing) return wire::kNone;
  const auto id = static_cast<std::uint64_t>(node.asInteger());
  if (node.kind() != Value::Kind::Integer || id >= kSmallIds) return numberOtherNode(node);
  if (id >= smallNodes_.size()) smallNodes_.resize(id + 1, wire::kNone);
  if (smallNodes_[id] == wire::kNone) smallNodes_[id] = columns_.addNode(spell(node));
  return smallNodes_[id];
}

std::uint32_t Encoder::numberOtherNode(const Node& node) {
  if (node.kind() != Value::Kind::Text) return numberOtherNode(spell(node));
  std::uint32_t& number = nodes_[node.asText()];
  if (number == wire::kNone) number = columns_.addNode(node.asText());
  return number;
}

std::uint32_t Encoder::numberName(std::string_view name) {
  std::uint32_t& number = names_[name];
  if (number == wire::kNone) number = columns_.addName(name);
  return number;
}

wire::ValueKind Encoder::addValue(const Value& value) {
  switch (value.kind()) {
    case Value::Kind::Missing:
      return wire::ValueKind::Missing;
    case Value::Kind::Boolean:
      columns_.addInteger(value.asInteger());
      return wire::ValueKind::Boolean;
    case Value::Kind::Integer:
      columns_.addInteger(value.asInteger());
      return wire::ValueKind::Integer;
    case Value::Kind::Real:
      columns_.addReal(value.asReal());
      return wire::ValueKind::Real;
    case Value::Kind::Unsigned:
      return addValue(spell(value));
    case Value::Kind::Text:
      columns_.addText(value.asText());
      return wire::ValueKind::Text;
    case Value::Kind::Set:
      break;
  }
  const std::size_t set = columns_.beginSet();
  for (std::size_t i = 0; i < value.memberCount(); ++i) {
    const Value member = value.member(i);
    if (member.kind() == Value::Kind::Missing || member.kind() == Value::Kind::Set) continue;
    columns_.addMember(set, addValue(member));
  }
  return wire::ValueKind::Set;
}

}  // namespace termos::client
