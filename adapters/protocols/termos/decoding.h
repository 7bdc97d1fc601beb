#pragma once

// What a source of events needs to hand its packets to the decoders.

#include <termos/datagram.h>
#include <termos/ip_packet.h>

#include <forward_list>
#include <map>
#include <string>

namespace termos {

struct PortDecoder {
  Reach reach;
  Decoder decode;
};

/// Which decoder reads which UDP port.
class PortDecoders {
 public:
  /// With the well-known ports of AODV, OLSR, DSDV, Babel and RIPng.
  PortDecoders();

  /// Replaces any earlier decoder of the port.
  void set(std::uint16_t port, Reach reach, Decoder decoder);
  /// That of the destination port, or else of the source port, or null.
  const PortDecoder* find(const UdpPacket& udp) const;

 private:
  std::map<std::uint16_t, PortDecoder> decoders_;
};

/// A datagram that was read from a packet. A source adds who has which address, and what becomes of a message.
class IpDatagram : public Datagram {
 public:
  IpDatagram(const IpHeader& header, ByteReader udpPayload, const IpAddress& arrivalAddress = {})
      : header_(header), payload_(udpPayload), arrivalAddress_(arrivalAddress) {}

  client::Node ownerOf(const IpAddress& address) override = 0;

  const IpHeader& header() const { return header_; }
  ByteReader payload() const final { return payload_; }
  int ttl() const final { return header_.ttl; }
  client::Node source() override { return nodeOf(header_.source); }
  client::Node destination() override { return nodeOf(header_.destination); }
  IpAddress sourceAddress() const final { return header_.source; }
  IpAddress destinationAddress() const final { return header_.destination; }
  IpAddress arrivalAddress() const final { return arrivalAddress_; }
  client::Node nodeAt(std::uint32_t address) final { return nodeOf(IpAddress::v4(address)); }
  client::Node nodeOf(const IpAddress& address) override;

 private:
  IpHeader header_;
  ByteReader payload_;
  IpAddress arrivalAddress_;
  std::forward_list<std::string> unowned_;  ///< Values point into these.
};

}  // namespace termos
