#include "lab/hub/frame.h"

#include <algorithm>
#include <array>

#include "lab/hub/probes.h"
#include "lab/nodes/node_network.h"

namespace termos::lab {
namespace {

constexpr std::uint16_t kIpV4Type = 0x0800, kArpType = 0x0806, kIpV6Type = 0x86DD;
constexpr std::uint8_t kIgmpProtocol = 2, kIcmpV6Protocol = 58, kOspfProtocol = 89;

Value copiedValue(const client::Value& value, Arena& arena) {
  using enum client::Value::Kind;
  switch (value.kind()) {
    case Missing:
      return {};
    case Boolean:
      return Value::boolean(value.asInteger() != 0);
    case Integer:
      return Value::integer(value.asInteger());
    case Unsigned:
      return Value::text(arena.copy(std::to_string(static_cast<std::uint64_t>(value.asInteger()))));
    case Real:
      return Value::real(value.asReal());
    case Text:
      return Value::text(arena.copy(value.asText()));
    case Set:
      break;
  }
  const std::span<Value> members = arena.allocate<Value>(value.memberCount());
  std::size_t count = 0;
  for (std::size_t i = 0; i < members.size(); ++i) {
    const Value member = copiedValue(value.member(i), arena);
    if (!member.isMissing()) members[count++] = member;
  }
  return Value::set(members.first(count));
}

std::optional<unsigned> icmpV6TypeOf(const IpPacket& packet) {
  if (packet.header.protocol != kIcmpV6Protocol || packet.header.fragmentOffset != 0) return std::nullopt;
  return ByteReader(packet.payload).u8();
}

/// IGMP, and MLD (RFC 3810).
bool isAboutGroups(const IpPacket& packet) {
  const unsigned type = icmpV6TypeOf(packet).value_or(0);
  return packet.header.protocol == kIgmpProtocol || (type >= 130 && type <= 132) || type == 143;
}

/// By the second byte of its header (RFC 5340, A.3.1). Empty for another protocol.
std::string_view ospfNameOf(const IpPacket& packet) {
  constexpr std::array<std::string_view, 6> kNames = {
      "", "ospf_hello", "ospf_description", "ospf_request", "ospf_update", "ospf_ack"};
  const std::size_t type = ByteReader(packet.payload).u16() & 0xFFU;
  return packet.header.protocol == kOspfProtocol && packet.header.fragmentOffset == 0 && type < kNames.size()
             ? kNames[type]
             : "";
}

}  // namespace

class FrameDecoder::LabDatagram final : public IpDatagram {
 public:
  LabDatagram(FrameDecoder& decoder, Frame& frame, const IpHeader& header, ByteReader payload)
      : IpDatagram(header, payload), decoder_(decoder), frame_(frame) {}

  client::Node ownerOf(const IpAddress& address) override {
    const Value id = decoder_.roster_.id(numberIn(address));
    if (id.isMissing()) return {};
    return id.kind() == Value::Kind::Integer ? client::Node(id.asInteger()) : client::Node(id.asText());
  }
  void message(std::string_view name, client::Fields fields) override { decoder_.addMessage(frame_, name, fields); }

 private:
  FrameDecoder& decoder_;
  Frame& frame_;
};

std::shared_ptr<const Frame> FrameDecoder::decode(std::span<const std::uint8_t> bytes) {
  const auto frame = std::make_shared<Frame>();
  const std::span<std::uint8_t> copy = frame->arena.allocate<std::uint8_t>(bytes.size());
  std::ranges::copy(bytes, copy.begin());
  frame->bytes = copy;

  ByteReader reader(bytes.data(), bytes.size());
  Mac destination{};
  for (std::uint8_t& byte : destination) byte = reader.u8();
  reader.skip(destination.size());
  const std::uint16_t type = reader.u16();
  if (roster_.has(numberIn(destination))) frame->addressee = numberIn(destination);

  if (type == kArpType) {
    constexpr std::uint16_t kRequest = 1;
    reader.skip(6);  // the kinds and lengths of its addresses
    const bool isRequest = reader.u16() == kRequest;
    reader.skip(16);  // the asker's two addresses, and room for the answer
    if (isRequest) noteQuestion(IpAddress::read(reader, IpAddress::Version::V4), *frame);
  } else if (const auto packet = type == kIpV4Type || type == kIpV6Type ? readIpPacket(reader) : std::nullopt) {
    decodeIp(*packet, *frame);
  } else {
    addMessage(*frame, "frame", {{"ethertype", type}, {"size", reader.left()}, {"broadcast", frame->addressee == 0}});
  }
  return frame;
}

void FrameDecoder::decodeIp(const IpPacket& packet, Frame& frame) {
  constexpr unsigned kNeighbourSolicitation = 135;
  if (icmpV6TypeOf(packet) == kNeighbourSolicitation) {
    ByteReader solicitation = packet.payload;
    solicitation.skip(8);
    noteQuestion(IpAddress::read(solicitation, IpAddress::Version::V6), frame);
  }
  if (isNeighbourDiscovery(packet) || isAboutGroups(packet)) return;

  const std::optional<UdpPacket> udp = readUdpPacket(packet);
  LabDatagram datagram(*this, frame, packet.header, udp.value_or(UdpPacket()).payload);
  if (const PortDecoder* decoder = udp ? decoders_.find(*udp) : nullptr) decoder->decode(datagram);
  if (!frame.messages.empty()) return;

  const std::string_view ospf = ospfNameOf(packet);
  const std::optional<Probe> probe = udp && udp->destinationPort == kProbePort ? readProbe(udp->payload) : std::nullopt;
  addMessage(frame, ospf.empty() ? "data" : ospf,
             {{"src", datagram.source()},
              {"dst", datagram.destination()},
              {"uid", probe ? client::Value(probe->uid) : client::Value()},
              {"ttl", packet.header.ttl},
              {"protocol", packet.header.protocol},
              {"port", udp ? client::Value(udp->destinationPort) : client::Value()},
              {"size", (udp ? udp->payload : packet.payload).left()},
              {"broadcast", frame.addressee == 0}});
}

void FrameDecoder::addMessage(Frame& frame, std::string_view name, client::Fields fields) {
  const std::span<Field> copies =
      frame.arena.allocate<Field>(static_cast<std::size_t>(fields.end() - fields.begin()) + 1);
  std::size_t count = 0;
  for (const client::Field& field : fields) {
    const Value value = copiedValue(field.value, frame.arena);
    if (!value.isMissing()) copies[count++] = {symbols_.internName(field.name), value};
  }
  copies[count++] = {symbols_.internName("interface"), Value::text(kInterface)};
  frame.messages.push_back({symbols_.internName(name), ++messages_, copies.first(count)});
}

void FrameDecoder::noteQuestion(const IpAddress& address, Frame& frame) const {
  if (roster_.has(numberIn(address))) frame.asksFor = address;
}

}  // namespace termos::lab
