#include "stock_routes.h"

#include <ns3/ipv4-routing-table-entry.h>
#include <ns3/ripng.h>
#ifndef TERMOS_NS3_WITHOUT_AODV
#include <ns3/aodv-routing-protocol.h>
#endif
#ifndef TERMOS_NS3_WITHOUT_DSDV
#include <ns3/dsdv-routing-protocol.h>
#endif
#ifndef TERMOS_NS3_WITHOUT_OLSR
#include <ns3/olsr-routing-protocol.h>
#endif

#include <list>
#include <map>
#include <utility>

#include "private_member.h"

namespace termos {

#ifndef TERMOS_NS3_WITHOUT_AODV
using AodvTable = PrivateMember<ns3::aodv::RoutingProtocol, ns3::aodv::RoutingTable>;
using AodvEntries = PrivateMember<ns3::aodv::RoutingTable, std::map<ns3::Ipv4Address, ns3::aodv::RoutingTableEntry>>;
template struct Expose<AodvTable, &ns3::aodv::RoutingProtocol::m_routingTable>;
template struct Expose<AodvEntries, &ns3::aodv::RoutingTable::m_ipv4AddressEntry>;
#endif
#ifndef TERMOS_NS3_WITHOUT_DSDV
using DsdvTable = PrivateMember<ns3::dsdv::RoutingProtocol, ns3::dsdv::RoutingTable>;
using DsdvEntries = PrivateMember<ns3::dsdv::RoutingTable, std::map<ns3::Ipv4Address, ns3::dsdv::RoutingTableEntry>>;
template struct Expose<DsdvTable, &ns3::dsdv::RoutingProtocol::m_routingTable>;
template struct Expose<DsdvEntries, &ns3::dsdv::RoutingTable::m_ipv4AddressEntry>;
#endif
using RipngEntries = PrivateMember<ns3::RipNg, std::list<std::pair<ns3::RipNgRoutingTableEntry*, ns3::EventId>>>;
template struct Expose<RipngEntries, &ns3::RipNg::m_routes>;

namespace {

[[maybe_unused]] bool isLoopback(ns3::Ipv4Address address) { return address.Get() >> 24U == 127; }

#ifndef TERMOS_NS3_WITHOUT_AODV
/// AODV's own look-ups would invalidate the routes that have run out, which changes when it deletes them.
std::vector<Route> routesOf(const ns3::aodv::RoutingProtocol& aodv) {
  const auto& entries = aodv.*memberOf(AodvTable()).*memberOf(AodvEntries());
  std::vector<Route> routes;
  routes.reserve(entries.size());
  for (const auto& [destination, entry] : entries) {
    if (entry.GetFlag() != ns3::aodv::VALID || entry.GetLifeTime().IsStrictlyNegative()) continue;
    if (isLoopback(destination) || destination == entry.GetInterface().GetBroadcast()) continue;
    routes.push_back({destination, entry.GetNextHop(), entry.GetHop()});
    if (entry.GetValidSeqNo()) routes.back().seq = entry.GetSeqNo();
  }
  return routes;
}
#endif

#ifndef TERMOS_NS3_WITHOUT_DSDV
/// DSDV hands a packet to the next hop of its route *to* the entry's next hop, and drops it if there is none.
std::vector<Route> routesOf(const ns3::dsdv::RoutingProtocol& dsdv) {
  const auto& entries = dsdv.*memberOf(DsdvTable()).*memberOf(DsdvEntries());
  std::vector<Route> routes;
  routes.reserve(entries.size());
  for (const auto& [destination, entry] : entries) {
    if (entry.GetHop() == 0) continue;  // loopback and broadcast
    const auto first = entries.find(entry.GetNextHop());
    if (first != entries.end())
      routes.push_back({destination, first->second.GetNextHop(), entry.GetHop(), entry.GetSeqNo()});
  }
  return routes;
}
#endif

#ifndef TERMOS_NS3_WITHOUT_OLSR
std::vector<Route> routesOf(const ns3::olsr::RoutingProtocol& olsr) {
  std::vector<Route> routes;
  for (const auto& entry : olsr.GetRoutingTableEntries())
    routes.push_back({entry.destAddr, entry.nextAddr, entry.distance});
  const auto networks = olsr.GetRoutingTableAssociation();
  for (std::uint32_t i = 0; i < networks->GetNRoutes(); ++i) {
    const ns3::Ipv4RoutingTableEntry entry = networks->GetRoute(i);
    if (isLoopback(entry.GetDest())) continue;
    routes.push_back({entry.GetDest(), entry.GetGateway(), networks->GetMetric(i), std::nullopt,
                      entry.GetDestNetworkMask().GetPrefixLength()});
  }
  return routes;
}
#endif

std::vector<Route> routesOf(const ns3::RipNg& ripng) {
  std::vector<Route> routes;
  for (const auto& [entry, timer] : ripng.*memberOf(RipngEntries())) {
    const ns3::Ipv6Address network = entry->GetDestNetwork();
    if (entry->GetRouteStatus() != ns3::RipNgRoutingTableEntry::RIPNG_VALID) continue;
    if (network.IsLinkLocal() || network.IsLocalhost()) continue;
    routes.push_back({network, entry->GetGateway(), entry->GetRouteMetric(), std::nullopt,
                      entry->GetDestNetworkPrefix().GetPrefixLength()});
  }
  return routes;
}

template <typename Protocol>
RouteReader readerOf(const ns3::Ptr<ns3::Node>& node) {
  const auto protocol = node->GetObject<Protocol>();
  if (!protocol) return {};
  return [protocol](const ns3::Ptr<ns3::Node>&) { return routesOf(*protocol); };
}

}  // namespace

RouteReader stockRouteReader([[maybe_unused]] const ns3::Ptr<ns3::Node>& node) {
#ifndef TERMOS_NS3_WITHOUT_AODV
  if (RouteReader reader = readerOf<ns3::aodv::RoutingProtocol>(node)) return reader;
#endif
#ifndef TERMOS_NS3_WITHOUT_OLSR
  if (RouteReader reader = readerOf<ns3::olsr::RoutingProtocol>(node)) return reader;
#endif
#ifndef TERMOS_NS3_WITHOUT_DSDV
  if (RouteReader reader = readerOf<ns3::dsdv::RoutingProtocol>(node)) return reader;
#endif
  return {};
}

RouteReader ripngRouteReader(const ns3::Ptr<ns3::Node>& node) { return readerOf<ns3::RipNg>(node); }

}  // namespace termos
