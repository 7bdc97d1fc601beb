// The helper listens at the place where a look-up ends when all else has failed. Wrapping the node's protocol would be
// simpler, but simulations cast GetRoutingProtocol() to the class that they installed.

#include "refusals.h"

#include <ns3/ipv4-list-routing.h>
#include <ns3/ipv4-route.h>
#include <ns3/ipv4-routing-table-entry.h>
#include <ns3/ipv4-static-routing.h>
#include <ns3/olsr-routing-protocol.h>

#include <limits>
#include <utility>

#include "private_member.h"

namespace termos {

using OlsrNetworks = PrivateMember<ns3::olsr::RoutingProtocol, ns3::Ptr<ns3::Ipv4StaticRouting>>;
template struct Expose<OlsrNetworks, &ns3::olsr::RoutingProtocol::m_hnaRoutingTable>;

namespace {

// NOLINTBEGIN(performance-unnecessary-value-param): ns-3 fixes these signatures.

/// Stands last in a list of protocols, and routes nothing.
class LastResort final : public ns3::Ipv4RoutingProtocol {
 public:
  explicit LastResort(RefusalHandler handler) : handler_(std::move(handler)) {}

  static ns3::TypeId GetTypeId() {  // NOLINT(readability-identifier-naming): ns-3 looks for this name
    static const ns3::TypeId id = ns3::TypeId("termos::LastResort").SetParent<ns3::Ipv4RoutingProtocol>();
    return id;
  }

  ns3::Ptr<ns3::Ipv4Route> RouteOutput(ns3::Ptr<ns3::Packet> packet, const ns3::Ipv4Header& header,
                                       ns3::Ptr<ns3::NetDevice>, ns3::Socket::SocketErrno&) override {
    if (packet) handler_(*packet, header);
    return nullptr;
  }
  bool RouteInput(ns3::Ptr<const ns3::Packet>, const ns3::Ipv4Header&, ns3::Ptr<const ns3::NetDevice>,
                  UnicastForwardCallback, MulticastForwardCallback, LocalDeliverCallback, ErrorCallback) override {
    return false;
  }
  void NotifyInterfaceUp(std::uint32_t) override {}
  void NotifyInterfaceDown(std::uint32_t) override {}
  void NotifyAddAddress(std::uint32_t, ns3::Ipv4InterfaceAddress) override {}
  void NotifyRemoveAddress(std::uint32_t, ns3::Ipv4InterfaceAddress) override {}
  void SetIpv4(ns3::Ptr<ns3::Ipv4>) override {}
  void PrintRoutingTable(ns3::Ptr<ns3::OutputStreamWrapper>, ns3::Time::Unit) const override {}

 private:
  RefusalHandler handler_;
};

/// Takes the place of OLSR's table of networks, which OLSR asks when it has no route to the host.
class WatchedNetworks final : public ns3::Ipv4StaticRouting {
 public:
  explicit WatchedNetworks(RefusalHandler handler) : handler_(std::move(handler)) {}

  void takeOver(const ns3::Ptr<ns3::Ipv4>& ip, const ns3::Ipv4StaticRouting& original) {
    SetIpv4(ip);
    while (GetNRoutes() > 0) RemoveRoute(0);  // SetIpv4() adds one for each interface
    for (std::uint32_t i = 0; i < original.GetNRoutes(); ++i) {
      const ns3::Ipv4RoutingTableEntry route = original.GetRoute(i);
      AddNetworkRouteTo(route.GetDest(), route.GetDestNetworkMask(), route.GetGateway(), route.GetInterface(),
                        original.GetMetric(i));
    }
  }

  ns3::Ptr<ns3::Ipv4Route> RouteOutput(ns3::Ptr<ns3::Packet> packet, const ns3::Ipv4Header& header,
                                       ns3::Ptr<ns3::NetDevice> device, ns3::Socket::SocketErrno& error) override {
    const auto route = Ipv4StaticRouting::RouteOutput(packet, header, device, error);
    if (!route && packet) handler_(*packet, header);
    return route;
  }

 private:
  RefusalHandler handler_;
};

// NOLINTEND(performance-unnecessary-value-param)

}  // namespace

void onRefusal(const ns3::Ptr<ns3::Ipv4>& ip, const RefusalHandler& handler) {
  const auto protocol = ip->GetRoutingProtocol();
  if (const auto list = ns3::DynamicCast<ns3::Ipv4ListRouting>(protocol)) {
    list->AddRoutingProtocol(ns3::CreateObject<LastResort>(handler), std::numeric_limits<std::int16_t>::min());
  } else if (const auto olsr = ns3::DynamicCast<ns3::olsr::RoutingProtocol>(protocol)) {
    ns3::Ptr<ns3::Ipv4StaticRouting>& networks = *olsr.*memberOf(OlsrNetworks());
    const auto watched = ns3::CreateObject<WatchedNetworks>(handler);
    watched->takeOver(ip, *networks);
    networks = watched;
  }
}

}  // namespace termos
