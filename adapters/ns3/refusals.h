#pragma once

#include <ns3/ipv4-header.h>
#include <ns3/ipv4.h>
#include <ns3/packet.h>

#include <functional>

namespace termos {

using RefusalHandler = std::function<void(const ns3::Packet&, const ns3::Ipv4Header&)>;

/// Calls `handler` when the node's routing has no route for a packet of the node's own. A socket then gives up before
/// any trace source has seen the packet. It works for OLSR and for any protocol in an Ipv4ListRouting; AODV and DSDV
/// refuse nothing, but pass the packet through the loopback interface.
void onRefusal(const ns3::Ptr<ns3::Ipv4>& ip, const RefusalHandler& handler);

}  // namespace termos
