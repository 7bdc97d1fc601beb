#pragma once

#include <termos/byte_reader.h>
#include <termos/ip_address.h>

#include <cstdint>
#include <optional>

namespace termos {

inline constexpr std::uint8_t kUdpProtocol = 17;
inline constexpr std::uint32_t kUdpHeaderSize = 8;

/// What events need of an IPv4 header, or of an IPv6 header and its extension headers.
struct IpHeader {
  IpAddress source;
  IpAddress destination;
  std::uint8_t protocol = 0;  ///< Of the payload.
  std::uint8_t ttl = 0;
  std::uint32_t identification = 0;  ///< In IPv6, only fragments have one.
  std::uint32_t fragmentOffset = 0;  ///< In bytes.
  bool moreFragments = false;

  bool isFragment() const { return fragmentOffset != 0 || moreFragments; }
};

struct IpPacket {
  IpHeader header;
  ByteReader payload{nullptr, 0};  ///< Without what the link has put after it, such as padding.
  bool cutShort = false;           ///< The header tells of more bytes than there are.
};

struct UdpPacket {
  std::uint16_t sourcePort = 0;
  std::uint16_t destinationPort = 0;
  ByteReader payload{nullptr, 0};
  bool cutShort = false;  ///< As it is in a first fragment.
};

/// Of either version. Nothing if the headers are malformed or incomplete. Checksums are not looked at: simulators
/// leave them out, and a capture at the sender comes before the network card has filled them in.
std::optional<IpPacket> readIpPacket(ByteReader bytes);

/// For an IPv6 packet whose payload still begins with its extension headers. False if they are incomplete.
bool skipExtensionHeaders(IpPacket& packet);

/// Whether it is one of the ICMPv6 messages that do for IPv6 what ARP does for IPv4. They give no events.
bool isNeighbourDiscovery(const IpPacket& packet);

/// Nothing for another protocol, for a fragment after the first, and for a malformed header.
std::optional<UdpPacket> readUdpPacket(const IpPacket& packet);
/// The same, but the payload runs to the packet's end whatever the header says. So ns-3 reads it, and a header that a
/// simulation takes off and puts back there gets a wrong length.
std::optional<UdpPacket> readUdpPacketToEnd(const IpPacket& packet);

}  // namespace termos
