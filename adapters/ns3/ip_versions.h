#pragma once

// ns-3's classes for IPv4 and IPv6 are alike but unrelated. These overloads let one template serve both.

#include <termos/ip_packet.h>
#include <termos/ns3_address.h>

#include <ns3/ipv4-header.h>
#include <ns3/ipv4.h>
#include <ns3/ipv6-header.h>
#include <ns3/ipv6.h>

namespace termos {

inline constexpr std::uint32_t kLoopbackInterface = 0;

inline IpPacket toIpPacket(const ns3::Ipv4Header& header, ByteReader payload = {nullptr, 0}) {
  return {{Ns3Address(header.GetSource()), Ns3Address(header.GetDestination()), header.GetProtocol(), header.GetTtl(),
           header.GetIdentification(), header.GetFragmentOffset(), !header.IsLastFragment()},
          payload};
}
inline IpPacket toIpPacket(const ns3::Ipv6Header& header, ByteReader payload = {nullptr, 0}) {
  IpPacket packet{{Ns3Address(header.GetSource()), Ns3Address(header.GetDestination()), header.GetNextHeader(),
                   header.GetHopLimit()},
                  payload};
  skipExtensionHeaders(packet);
  return packet;
}

inline std::size_t payloadSizeIn(const ns3::Ipv4Header& header) { return header.GetPayloadSize(); }
inline std::size_t payloadSizeIn(const ns3::Ipv6Header& header) { return header.GetPayloadLength(); }

inline IpAddress addressOn(const ns3::Ipv4& ip, std::uint32_t interface, std::uint32_t index) {
  return Ns3Address(ip.GetAddress(interface, index).GetLocal());
}
inline IpAddress addressOn(const ns3::Ipv6& ip, std::uint32_t interface, std::uint32_t index) {
  return Ns3Address(ip.GetAddress(interface, index).GetAddress());
}

inline bool hasAddress(const ns3::Ipv4& ip, const IpAddress& address) {
  return ip.GetInterfaceForAddress(ns3::Ipv4Address(address.asV4())) >= 0;
}
inline bool hasAddress(const ns3::Ipv6& ip, const IpAddress& address) {
  return ip.GetInterfaceForAddress(ns3::Ipv6Address::Deserialize(address.bytes().data())) >= 0;
}

/// Multicasts count too.
inline bool isBroadcast(const ns3::Ipv4& ip, const IpAddress& address, std::uint32_t interface) {
  const ns3::Ipv4Address destination(address.asV4());
  if (destination.IsBroadcast() || destination.IsMulticast()) return true;
  for (std::uint32_t i = 0; i < ip.GetNAddresses(interface); ++i) {
    const ns3::Ipv4InterfaceAddress own = ip.GetAddress(interface, i);
    if (destination == own.GetBroadcast() && destination != own.GetLocal()) return true;
  }
  return false;
}
inline bool isBroadcast(const ns3::Ipv6& /*ip*/, const IpAddress& address, std::uint32_t /*interface*/) {
  return address.isMulticast();
}

/// Whether a packet that arrives with this destination is for the node itself, as a broadcast is.
inline bool isForThisNode(const ns3::Ipv4& ip, const IpAddress& destination, std::uint32_t interface) {
  return ip.IsDestinationAddress(ns3::Ipv4Address(destination.asV4()), interface);
}
inline bool isForThisNode(const ns3::Ipv6& ip, const IpAddress& destination, std::uint32_t /*interface*/) {
  return destination.isMulticast() || hasAddress(ip, destination);
}

}  // namespace termos
