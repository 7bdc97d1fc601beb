// The formats are those of RFC 791 (IPv4), RFC 8200 (IPv6), RFC 4302 (its authentication header) and RFC 768 (UDP).

#include <termos/ip_packet.h>

namespace termos {
namespace {

enum ExtensionHeader : std::uint8_t {
  kHopByHopOptions = 0,
  kRoutingHeader = 43,
  kFragmentHeader = 44,
  kAuthenticationHeader = 51,
  kDestinationOptions = 60,
};

void takePayload(IpPacket& packet, ByteReader& bytes, std::size_t size) {
  packet.cutShort = size > bytes.left();
  packet.payload = bytes.takeUpTo(size);
}

bool readVersion4(ByteReader& bytes, IpPacket& packet) {
  constexpr std::size_t kFixedSize = 20;
  const std::size_t headerSize = (bytes.u8() & 0xFU) * std::size_t{4};
  bytes.skip(1);
  const std::size_t size = bytes.u16();
  IpHeader& header = packet.header;
  header.identification = bytes.u16();
  const unsigned fragment = bytes.u16();
  header.fragmentOffset = (fragment & 0x1FFFU) * 8;
  header.moreFragments = (fragment & 0x2000U) != 0;
  header.ttl = bytes.u8();
  header.protocol = bytes.u8();
  bytes.skip(2);
  header.source = IpAddress::read(bytes, IpAddress::Version::V4);
  header.destination = IpAddress::read(bytes, IpAddress::Version::V4);
  if (headerSize < kFixedSize || (size != 0 && size < headerSize)) return false;
  bytes.skip(headerSize - kFixedSize);
  if (!bytes.ok()) return false;
  // A packet that the network card is to cut into segments may have no size yet.
  takePayload(packet, bytes, size == 0 ? bytes.left() : size - headerSize);
  return true;
}

bool readVersion6(ByteReader& bytes, IpPacket& packet) {
  bytes.skip(4);
  const std::size_t size = bytes.u16();
  packet.header.protocol = bytes.u8();
  packet.header.ttl = bytes.u8();
  packet.header.source = IpAddress::read(bytes, IpAddress::Version::V6);
  packet.header.destination = IpAddress::read(bytes, IpAddress::Version::V6);
  if (!bytes.ok()) return false;
  takePayload(packet, bytes, size);
  return skipExtensionHeaders(packet);
}

}  // namespace

std::optional<IpPacket> readIpPacket(ByteReader bytes) {
  const unsigned version = ByteReader(bytes).u8() >> 4U;
  // Filled in place: copying a struct that was just put together stalls the processor.
  std::optional<IpPacket> packet(std::in_place);
  if (!(version == 4 ? readVersion4(bytes, *packet) : version == 6 && readVersion6(bytes, *packet))) packet.reset();
  return packet;
}

bool skipExtensionHeaders(IpPacket& packet) {
  IpHeader& header = packet.header;
  ByteReader& bytes = packet.payload;
  while (bytes.ok() && header.fragmentOffset == 0) {  // a later fragment has no more headers
    switch (header.protocol) {
      case kHopByHopOptions:
      case kRoutingHeader:
      case kDestinationOptions:
        header.protocol = bytes.u8();
        bytes.skip(bytes.u8() * std::size_t{8} + 6);
        break;
      case kAuthenticationHeader:
        header.protocol = bytes.u8();
        bytes.skip(bytes.u8() * std::size_t{4} + 6);
        break;
      case kFragmentHeader: {
        header.protocol = bytes.u8();
        bytes.skip(1);
        const unsigned fragment = bytes.u16();
        header.fragmentOffset = fragment & 0xFFF8U;
        header.moreFragments = (fragment & 1U) != 0;
        header.identification = bytes.u32();
        break;
      }
      default:
        return true;
    }
  }
  return bytes.ok();
}

bool isNeighbourDiscovery(const IpPacket& packet) {
  constexpr unsigned kIcmpV6Protocol = 58, kRouterSolicitation = 133, kRedirect = 137;  // RFC 4861
  if (packet.header.protocol != kIcmpV6Protocol || packet.header.fragmentOffset != 0) return false;
  const unsigned type = ByteReader(packet.payload).u8();
  return type >= kRouterSolicitation && type <= kRedirect;
}

std::optional<UdpPacket> readUdpPacketToEnd(const IpPacket& packet) {
  if (packet.header.protocol != kUdpProtocol || packet.header.fragmentOffset != 0) return std::nullopt;
  ByteReader bytes = packet.payload;
  UdpPacket udp;
  udp.sourcePort = bytes.u16();
  udp.destinationPort = bytes.u16();
  bytes.skip(4);
  udp.payload = bytes;
  return bytes.ok() ? std::optional(udp) : std::nullopt;
}

std::optional<UdpPacket> readUdpPacket(const IpPacket& packet) {
  std::optional<UdpPacket> udp = readUdpPacketToEnd(packet);
  ByteReader header = packet.payload;
  header.skip(4);
  const std::size_t size = header.u16();
  if (!udp || size < kUdpHeaderSize) return std::nullopt;
  udp->cutShort = size - kUdpHeaderSize > udp->payload.left();
  udp->payload = udp->payload.takeUpTo(size - kUdpHeaderSize);
  return udp;
}

}  // namespace termos
