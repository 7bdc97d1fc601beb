#include "recording/encoder.h"

#include "wire/verifier.h"

namespace termos {
namespace {

std::uint32_t& entry(std::vector<std::uint32_t>& numbers, std::size_t index) {
  if (index >= numbers.size()) numbers.resize(index + 1, wire::kNone);
  return numbers[index];
}

}  // namespace

void Encoder::add(const Event& event) {
  const bool step = isStepEvent(event.kind);
  if (event.kind == EventKind::Position) {
    for (const double axis : {event.position.x, event.position.y, event.position.z}) columns_.addReal(axis);
  }
  const wire::ValueKind id = step || changesRow(event.kind) ? addValue(event.id) : wire::ValueKind::Missing;
  const bool ofNode = event.kind <= EventKind::Node;
  if (step || ofNode || event.kind == EventKind::Put) {
    for (const Field& field : event.fields) columns_.addSlot(number(field.name), addValue(field.value));
  }
  const std::uint32_t node = number(event.node);
  const std::uint32_t peer = ofNode || event.kind == EventKind::Leave ? wire::kNone : number(event.peer);
  columns_.addEvent(event.time, static_cast<wire::EventKind>(event.kind), node, peer, number(event.name), id);
}

void Encoder::restart() {
  columns_.restart();
  nodes_.clear();
  names_.clear();
}

std::string_view Encoder::finish() {
  message_.Clear();
  message_.Finish(columns_.finish(message_));
  return wire::view(message_);
}

std::uint32_t Encoder::introduce(NodeId node) {
  return entry(nodes_, indexOf(node)) = columns_.addNode(formatNodeId(symbols_.node(node)));
}

std::uint32_t Encoder::introduce(NameId name) {
  return entry(names_, indexOf(name)) = columns_.addName(symbols_.name(name));
}

wire::ValueKind Encoder::addValue(Value value) {
  switch (value.kind()) {
    case Value::Kind::Missing:
    case Value::Kind::Duration:  // No event holds one.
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
    case Value::Kind::Text:
      columns_.addText(value.asText());
      return wire::ValueKind::Text;
    case Value::Kind::Set:
      break;
  }
  const std::size_t set = columns_.beginSet();
  for (const Value& member : value.asSet()) columns_.addMember(set, addValue(member));
  return wire::ValueKind::Set;
}

}  // namespace termos
