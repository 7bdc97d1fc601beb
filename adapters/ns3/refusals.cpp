// The helper listens at the place where a look-up ends when all else has failed. Wrapping the node's protocol would be
// simpler, but simulations cast GetRoutingProtocol() to the class that they installed.

#include "refusals.h"

#include <ns3/ipv4-list-routing.h>
#include <ns3/ipv4-route.h>
#include <ns3/ipv4-routing-table-entry.h>
#include <ns3/ipv4-static-routing.h>
#include <ns3/ipv6-list-routing.h>
#include <ns3/ipv6-route.h>
#ifndef TERMOS_NS3_WITHOUT_OLSR
#include <ns3/olsr-routing-protocol.h>
#endif

#include <limits>
#include <utility>

#include "private_member.h"

namespace termos {

#ifndef TERMOS_NS3_WITHOUT_OLSR
using OlsrNetworks = PrivateMember<ns3::olsr::RoutingProtocol, ns3::Ptr<ns3::Ipv4StaticRouting>>;
template struct Expose<OlsrNetworks, &ns3::olsr::RoutingProtocol::m_hnaRoutingTable>;
#endif

namespace {

constexpr std::int16_t kLowestPriority = std::numeric_limits<std::int16_t>::min();

// NOLINTBEGIN(performance-unnecessary-value-param): ns-3 fixes these signatures.

/// Stands last in a list of protocols, and routes nothing. It takes the parameters of RouteInput from its base, since
/// they changed in ns-3.39.
template <typename Header, typename IpRoute, typename RouteInputPointer>
class LastResort;

template <typename Header, typename IpRoute, typename Protocol, typename... Input>
class LastResort<Header, IpRoute, bool (Protocol::*)(Input...)> : public Protocol {
 public:
  explicit LastResort(RefusalHandler<Header> handler) : handler_(std::move(handler)) {}

  ns3::Ptr<IpRoute> RouteOutput(ns3::Ptr<ns3::Packet> packet, const Header& header, ns3::Ptr<ns3::NetDevice>,
                                ns3::Socket::SocketErrno&) override {
    if (packet) handler_(*packet, header);
    return nullptr;
  }
  bool RouteInput(Input...) override { return false; }
  void NotifyInterfaceUp(std::uint32_t) override {}
  void NotifyInterfaceDown(std::uint32_t) override {}
  void PrintRoutingTable(ns3::Ptr<ns3::OutputStreamWrapper>, ns3::Time::Unit) const override {}

 private:
  RefusalHandler<Header> handler_;
};

class LastResortV4 final
    : public LastResort<ns3::Ipv4Header, ns3::Ipv4Route, decltype(&ns3::Ipv4RoutingProtocol::RouteInput)> {
 public:
  using LastResort::LastResort;

  static ns3::TypeId GetTypeId() {  // NOLINT(readability-identifier-naming): ns-3 looks for this name
    static const ns3::TypeId id = ns3::TypeId("termos::LastResort").SetParent<ns3::Ipv4RoutingProtocol>();
    return id;
  }

  void NotifyAddAddress(std::uint32_t, ns3::Ipv4InterfaceAddress) override {}
  void NotifyRemoveAddress(std::uint32_t, ns3::Ipv4InterfaceAddress) override {}
  void SetIpv4(ns3::Ptr<ns3::Ipv4>) override {}
};

class LastResortV6 final
    : public LastResort<ns3::Ipv6Header, ns3::Ipv6Route, decltype(&ns3::Ipv6RoutingProtocol::RouteInput)> {
 public:
  using LastResort::LastResort;

  static ns3::TypeId GetTypeId() {  // NOLINT(readability-identifier-naming): ns-3 looks for this name
    static const ns3::TypeId id = ns3::TypeId("termos::LastResortV6").SetParent<ns3::Ipv6RoutingProtocol>();
    return id;
  }

  void NotifyAddAddress(std::uint32_t, ns3::Ipv6InterfaceAddress) override {}
  void NotifyRemoveAddress(std::uint32_t, ns3::Ipv6InterfaceAddress) override {}
  void NotifyAddRoute(ns3::Ipv6Address, ns3::Ipv6Prefix, ns3::Ipv6Address, std::uint32_t, ns3::Ipv6Address) override {}
  void NotifyRemoveRoute(ns3::Ipv6Address, ns3::Ipv6Prefix, ns3::Ipv6Address, std::uint32_t,
                         ns3::Ipv6Address) override {}
  void SetIpv6(ns3::Ptr<ns3::Ipv6>) override {}
};

/// Takes the place of OLSR's table of networks, which OLSR asks when it has no route to the host.
class WatchedNetworks final : public ns3::Ipv4StaticRouting {
 public:
  explicit WatchedNetworks(RefusalHandler<ns3::Ipv4Header> handler) : handler_(std::move(handler)) {}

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
  RefusalHandler<ns3::Ipv4Header> handler_;
};

// NOLINTEND(performance-unnecessary-value-param)

}  // namespace

void onRefusal(const ns3::Ptr<ns3::Ipv4>& ip, const RefusalHandler<ns3::Ipv4Header>& handler) {
  const auto protocol = ip->GetRoutingProtocol();
  if (const auto list = ns3::DynamicCast<ns3::Ipv4ListRouting>(protocol))
    list->AddRoutingProtocol(ns3::CreateObject<LastResortV4>(handler), kLowestPriority);
#ifndef TERMOS_NS3_WITHOUT_OLSR
  if (const auto olsr = ns3::DynamicCast<ns3::olsr::RoutingProtocol>(protocol)) {
    ns3::Ptr<ns3::Ipv4StaticRouting>& networks = *olsr.*memberOf(OlsrNetworks());
    const auto watched = ns3::CreateObject<WatchedNetworks>(handler);
    watched->takeOver(ip, *networks);
    networks = watched;
  }
#endif
}

void onRefusal(const ns3::Ptr<ns3::Ipv6>& ip, const RefusalHandler<ns3::Ipv6Header>& handler) {
  if (const auto list = ns3::DynamicCast<ns3::Ipv6ListRouting>(ip->GetRoutingProtocol()))
    list->AddRoutingProtocol(ns3::CreateObject<LastResortV6>(handler), kLowestPriority);
}

}  // namespace termos
