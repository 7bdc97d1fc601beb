#include "wire.h"

#include <array>
#include <cstring>

namespace termos::gmp {
namespace {

using examples::ByteWriter;

enum FrameType : std::uint8_t { kHelloFrame, kHopFrame, kAckFrame };
constexpr std::array<std::string_view, 5> kKindNames{"Report", "Discovery", "MergeRequest", "MergeRefusal",
                                                     "GroupChange"};

template <typename To, typename From>
To bitCast(From from) {
  To to{};
  std::memcpy(&to, &from, sizeof to);
  return to;
}

template <typename Nodes>
void writeNodes(ByteWriter& out, const Nodes& nodes) {
  out.u8(nodes.size());
  for (const NodeId node : nodes) out.u8(node);
}

template <typename Nodes>
Nodes readNodes(ByteReader& in) {
  const ByteReader nodes = in.take(in.u8());
  return Nodes(nodes.data(), nodes.data() + nodes.left());
}

void write(ByteWriter& out, const Fix& fix) {
  out.u32(fix.round).u64(bitCast<std::uint64_t>(fix.at.x)).u64(bitCast<std::uint64_t>(fix.at.y));
}
Fix readFix(ByteReader& in) { return {in.u32(), {bitCast<double>(in.u64()), bitCast<double>(in.u64())}}; }

void write(ByteWriter& out, ViewId id) { out.u32(id.number).u8(id.leader); }
ViewId readViewId(ByteReader& in) { return {in.u32(), in.u8()}; }

void write(ByteWriter& out, const View& view) {
  write(out, view.id);
  writeNodes(out, view.members);
}
View readView(ByteReader& in) { return {readViewId(in), readNodes<Members>(in)}; }

Hello readHello(ByteReader& in) {
  Hello hello{in.u8(), readFix(in), readView(in)};
  while (in.left() > 0) hello.sightings.push_back({in.u8(), readFix(in), in.u32()});
  return hello;
}

}  // namespace

ByteWriter encode(const Hello& hello) {
  ByteWriter out;
  write(out.u8(kHelloFrame).u8(hello.sender), hello.fix);
  write(out, hello.view);
  for (const Sighting& sighting : hello.sightings) {
    write(out.u8(sighting.node), sighting.fix);
    out.u32(sighting.viewNumber);
  }
  return out;
}

ByteWriter encode(const Packet& packet) {
  ByteWriter out;
  writeNodes(out.u8(packet.isAck ? kAckFrame : kHopFrame), packet.route);
  out.u32(packet.serial);
  if (packet.isAck) return out;
  const Message& message = packet.message;
  write(out.u8(static_cast<std::uint8_t>(message.kind)), message.fix);
  write(out, message.view);
  write(out, message.other);
  out.u8(message.contact);
  return out;
}

std::optional<Frame> decode(ByteReader bytes) {
  const std::uint8_t type = bytes.u8();
  if (type == kHelloFrame) {
    Frame hello = readHello(bytes);
    return bytes.ok() ? std::optional(std::move(hello)) : std::nullopt;
  }
  Packet packet{readNodes<std::vector<NodeId>>(bytes), bytes.u32(), type == kAckFrame};
  if (type == kHopFrame)
    packet.message = {Kind{bytes.u8()}, readFix(bytes), readView(bytes), readViewId(bytes), bytes.u8()};
  const bool known = type <= kAckFrame && packet.message.kind <= Kind::GroupChange;
  if (!bytes.ok() || !known || packet.route.empty()) return std::nullopt;
  return packet;
}

void publishDatagram(Datagram& datagram) {
  const std::optional<Frame> frame = decode(datagram.payload());
  if (!frame) return;
  if (const auto* hello = std::get_if<Hello>(&*frame)) {
    client::FieldList fields = fieldsOf(hello->view);
    datagram.message("hello", fields.add("x", hello->fix.at.x).add("y", hello->fix.at.y));
    return;
  }
  const auto& packet = std::get<Packet>(*frame);
  datagram.message(packet.isAck ? "ack" : "hop",
                   {{"carries", packet.isAck ? client::Value() : nameOf(packet.message.kind)},
                    {"src", packet.route.front()},
                    {"dst", packet.route.back()},
                    {"serial", packet.serial}});
}

std::string_view nameOf(Kind kind) { return kKindNames.at(static_cast<std::size_t>(kind)); }

client::FieldList fieldsOf(const View& view) {
  const std::vector<NodeId> members(view.members.begin(), view.members.end());
  client::FieldList fields;
  fields.add("view", view.id.number).add("leader", view.id.leader).add("members", members);
  return fields;
}

client::FieldList fieldsOf(const Message& message, NodeId from, NodeId to) {
  client::FieldList fields = fieldsOf(message.view);
  fields.add("src", from).add("dst", to);
  if (message.kind == Kind::Report) fields.add("x", message.fix.at.x).add("y", message.fix.at.y);
  if (message.kind == Kind::Discovery || message.kind == Kind::MergeRequest) fields.add("contact", message.contact);
  if (message.kind == Kind::GroupChange) {
    fields.add("old_view", message.other.number).add("old_leader", message.other.leader);
  }
  return fields;
}

}  // namespace termos::gmp
