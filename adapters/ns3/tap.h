#pragma once

#include <termos/client.h>
#include <termos/decoding.h>
#include <termos/route.h>

#include <ns3/node.h>

#include <memory>
#include <vector>

#include "node_directory.h"

namespace termos {

/// What all taps share.
struct TapContext {
  Client client;
  NodeDirectory nodes;
  PortDecoders decoders;
  RouteReader ownRoutes;  ///< Empty: those of the node's AODV, OLSR, DSDV and RIPng.
  bool wantsRoutes = true;
  bool wantsDeliveries = true;
  std::uint64_t nextMessageId = 0;
  std::uint64_t offers = 0;
  std::vector<client::Field> fields;  ///< Room for one message's, kept to spare an allocation for each.

  bool publishes(std::uint32_t node) { return client && !nodes[node].hidden; }

  /// Whether the packet is a message of a protocol such as AODV. Its payload may end after the UDP header.
  bool isOneHop(const IpPacket& packet) const {
    const auto udp = readUdpPacketToEnd(packet);
    const PortDecoder* decoder = udp ? decoders.find(*udp) : nullptr;
    return decoder != nullptr && decoder->reach == Reach::OneHop;
  }
};

/// Watches one aspect of one node, without changing what the node does.
class Tap {
 public:
  Tap() = default;
  Tap(const Tap&) = delete;
  Tap& operator=(const Tap&) = delete;
  virtual ~Tap() = default;

  /// Called once in each position period.
  virtual void sample() {}
};

// Each gives null for a node that lacks what it watches. An ns-3 that is built without a module has no such nodes:
// the build then defines TERMOS_NS3_WITHOUT_WIFI, or the same for AODV, DSDV or OLSR.
std::unique_ptr<Tap> tapMobility(TapContext& context, const ns3::Ptr<ns3::Node>& node);
std::unique_ptr<Tap> tapIpv4(TapContext& context, const ns3::Ptr<ns3::Node>& node);
std::unique_ptr<Tap> tapIpv6(TapContext& context, const ns3::Ptr<ns3::Node>& node);
std::unique_ptr<Tap> tapWifi(TapContext& context, const ns3::Ptr<ns3::Node>& node);
std::unique_ptr<Tap> tapOlsr(TapContext& context, const ns3::Ptr<ns3::Node>& node);
std::unique_ptr<Tap> tapRoutes(TapContext& context, const ns3::Ptr<ns3::Node>& node);
std::unique_ptr<Tap> tapDeliveries(TapContext& context, const ns3::Ptr<ns3::Node>& node);

}  // namespace termos
