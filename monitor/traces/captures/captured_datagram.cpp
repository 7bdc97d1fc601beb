#include "traces/captures/captured_datagram.h"

namespace termos {

client::Node CapturedDatagram::ownerOf(const IpAddress& address) {
  const NodeId owner = context_.book.ownerOf(address);
  if (owner == NodeId::None) return {};
  const Value id = context_.symbols.node(owner);
  return id.kind() == Value::Kind::Integer ? client::Node(id.asInteger()) : client::Node(id.asText());
}

void CapturedDatagram::message(std::string_view name, client::Fields fields) {
  DecodedNames& names = context_.names;
  const std::span<Field> kept =
      context_.events.arena().allocate<Field>(static_cast<std::size_t>(fields.end() - fields.begin()) + 1);
  std::size_t count = 0;
  for (const client::Field& field : fields) {
    const Value value = keep(field.value);
    if (!value.isMissing()) kept[count++] = {names.intern(field.name), value};
  }
  if (interface_ != 0) kept[count++] = {names.intern("interface"), Value::integer(interface_)};
  Event event = event_;
  event.name = names.intern(name);
  event.id = Value::integer(event_.id.asInteger() + messages_++);
  event.fields = kept.first(count);
  context_.events.add(event);
}

Value CapturedDatagram::keep(const client::Value& value) {
  using enum client::Value::Kind;
  Arena& arena = context_.events.arena();
  switch (value.kind()) {
    case Missing:
      return {};
    case Boolean:
      return Value::boolean(value.asInteger() != 0);
    case Integer:
      return Value::integer(value.asInteger());
    case Unsigned:
      return Value::text(std::to_string(static_cast<std::uint64_t>(value.asInteger()))).copyTo(arena);
    case Real:
      return Value::real(value.asReal());
    case Text:
      return Value::text(value.asText()).copyTo(arena);
    case Set:
      break;
  }
  const std::span<Value> members = arena.allocate<Value>(value.memberCount());
  std::size_t count = 0;
  for (std::size_t i = 0; i < members.size(); ++i) {
    members[count] = keep(value.member(i));
    if (!members[count].isMissing()) ++count;
  }
  return Value::set(members.first(count));
}

}  // namespace termos
