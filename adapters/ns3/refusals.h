#pragma once

#include <ns3/ipv4-header.h>
#include <ns3/ipv4.h>
#include <ns3/ipv6-header.h>
#include <ns3/ipv6.h>
#include <ns3/packet.h>

#include <functional>

namespace termos {

template <typename Header>
using RefusalHandler = std::function<void(const ns3::Packet&, const Header&)>;

/// Calls `handler` when the node's routing has no route for a packet of the node's own. A socket then gives up before
/// any trace source has seen the packet. It works for OLSR and for any protocol in an Ipv4ListRouting or
/// Ipv6ListRouting; AODV and DSDV refuse nothing, but pass the packet through the loopback interface.
void onRefusal(const ns3::Ptr<ns3::Ipv4>& ip, const RefusalHandler<ns3::Ipv4Header>& handler);
void onRefusal(const ns3::Ptr<ns3::Ipv6>& ip, const RefusalHandler<ns3::Ipv6Header>& handler);

}  // namespace termos
