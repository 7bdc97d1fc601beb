#pragma once

// ns-3's addresses and packets, as the decoders take them.

#include <termos/ip_packet.h>

#include <ns3/ipv4-header.h>
#include <ns3/packet.h>

namespace termos {

inline IpAddress toIpAddress(ns3::Ipv4Address address) { return IpAddress::v4(address.Get()); }

inline IpPacket toIpPacket(const ns3::Ipv4Header& header, ByteReader payload) {
  return {{toIpAddress(header.GetSource()), toIpAddress(header.GetDestination()), header.GetProtocol(), header.GetTtl(),
           header.GetIdentification()},
          payload};
}

}  // namespace termos
