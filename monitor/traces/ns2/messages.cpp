#include "traces/ns2/messages.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <initializer_list>

namespace termos {
namespace {

constexpr std::int64_t kPrintedDestinations = 2;

Value number(std::int64_t value) { return Value::integer(value); }

/// A sequence number has no sign, but ns-2 prints it with one.
Value sequence(std::int64_t value) { return number(static_cast<std::uint32_t>(value)); }

struct Describer {
  Event& event;
  Symbols& symbols;
  Arena& arena;

  void as(std::string_view name, std::initializer_list<std::pair<std::string_view, Value>> values) const {
    event.name = symbols.internName(name);
    const std::span<Field> fields = arena.allocate<Field>(values.size());
    std::ranges::transform(values, fields.begin(), [&](const auto& value) {
      return Field{symbols.internName(value.first), value.second.copyTo(arena)};
    });
    event.fields = fields;
  }
};

void describeAodv(const PacketLine& packet, const Describer& describe) {
  const PacketLine::Aodv& aodv = *packet.aodv;
  // ns-2 counts the hop that is about to be made. RFC 3561 and ns-3 count those that were.
  const Value hops = number(std::max<std::int64_t>(aodv.hops, 1) - 1);
  if (aodv.kind == "REQUEST") {
    describe.as("rreq", {{"origin", number(aodv.origin)},
                         {"dst", number(aodv.destination)},
                         {"id", sequence(aodv.id)},
                         {"origin_seq", sequence(aodv.originSequence)},
                         {"dst_seq", sequence(aodv.destinationSequence)},
                         {"hops", hops},
                         {"ttl", number(packet.ttl)},
                         {"dst_only", Value::boolean(false)},
                         {"unknown_seq", Value::boolean(aodv.destinationSequence == 0)}});
  } else if (aodv.kind == "REPLY") {
    describe.as("rrep", {{"origin", number(packet.destination)},
                         {"dst", number(aodv.destination)},
                         {"dst_seq", sequence(aodv.destinationSequence)},
                         {"hops", hops}});
  } else if (aodv.kind == "HELLO") {
    describe.as("hello", {{"origin", number(aodv.destination)}, {"seq", sequence(aodv.destinationSequence)}});
  } else {
    // ns-2 prints an error as if it were a reply, which shows the count and the first two destinations.
    std::array unreachable = {number(aodv.destination), number(aodv.destinationSequence)};
    const auto count = static_cast<std::size_t>(std::clamp<std::int64_t>(aodv.hops, 0, kPrintedDestinations));
    describe.as("rerr", {{"unreachable", Value::set(std::span(unreachable).first(count))}});
  }
}

}  // namespace

void describeMessage(const PacketLine& packet, Event& event, Symbols& symbols, Arena& arena) {
  const Describer describe{event, symbols, arena};
  if (packet.aodv) return describeAodv(packet, describe);
  const Value type = textOf("the packet's type", packet.type);
  describe.as(isRoutingPacket(packet) ? absl::AsciiStrToLower(std::string(packet.type)) : "data",
              {{"src", number(packet.source)},
               {"dst", number(packet.destination)},
               {"uid", number(packet.uid)},
               {"ttl", number(packet.ttl)},
               {"broadcast", Value::boolean(packet.destination == PacketLine::kBroadcast)},
               {"type", type}});
}

void describeLinkFailure(const PacketLine& packet, Event& event, Symbols& symbols, Arena& arena) {
  const Describer describe{event, symbols, arena};
  const Value next = number(packet.nextHop);
  if (isRoutingPacket(packet)) return describe.as("txfail", {{"next", next}});
  describe.as("txfail", {{"next", next},
                         {"src", number(packet.source)},
                         {"dst", number(packet.destination)},
                         {"uid", number(packet.uid)}});
}

void describeDrop(const PacketLine& packet, Event& event, Symbols& symbols, Arena& arena) {
  Describer{event, symbols, arena}.as("drop", {{"reason", textOf("the reason", packet.reason)},
                                               {"src", number(packet.source)},
                                               {"dst", number(packet.destination)},
                                               {"uid", number(packet.uid)},
                                               {"type", textOf("the packet's type", packet.type)}});
}

bool isRoutingPacket(const PacketLine& packet) {
  constexpr std::int64_t kRoutingPort = 255;
  return packet.port == kRoutingPort;
}

bool isAbridged(const PacketLine& packet) {
  return packet.aodv && packet.aodv->kind == "ERROR" && packet.aodv->hops > kPrintedDestinations;
}

}  // namespace termos
