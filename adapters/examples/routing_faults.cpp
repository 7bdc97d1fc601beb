#include "routing_faults.h"

#include <ns3/ipv4-route.h>
#include <ns3/ipv4-routing-protocol.h>
#include <ns3/udp-header.h>
#include <ns3/udp-l4-protocol.h>

namespace termos::examples {
namespace {

using namespace std::chrono_literals;
using PacketPtr = ns3::Ptr<ns3::Packet>;

int tamperWith(ns3::Packet& packet, const Tamper& tamper) {
  ns3::UdpHeader udp;
  packet.PeekHeader(udp);
  const std::uint16_t port = udp.GetDestinationPort();
  if (port != kAodvPort && port != kOlsrPort && port != kDsdvPort) return 1;
  packet.RemoveHeader(udp);
  Bytes bytes(packet.GetSize());
  packet.CopyData(bytes.data(), packet.GetSize());
  const int copies = tamper(bytes);
  packet.RemoveAtStart(packet.GetSize());
  packet.AddAtEnd(ns3::Create<ns3::Packet>(bytes.data(), bytes.size()));
  packet.AddHeader(udp);
  return copies;
}

}  // namespace

void onSend(const NodePtr& node, const Tamper& tamper) {
  const auto udp = node->GetObject<ns3::UdpL4Protocol>();
  const auto down = udp->GetDownTarget();
  udp->SetDownTarget([=](const PacketPtr& packet, ns3::Ipv4Address from, ns3::Ipv4Address to, std::uint8_t protocol,
                         const ns3::Ptr<ns3::Ipv4Route>& route) {
    const int copies = tamperWith(*packet, tamper);
    if (copies > 1) after(node, 20ms, [=, copy = packet->Copy()] { down(copy, from, to, protocol, route); });
    if (copies > 0) down(packet, from, to, protocol, route);
  });
}

void onReceive(const NodePtr& node, const Tamper& tamper) {
  const ns3::Callback<void, const ns3::Ipv4Header&, ns3::Ptr<const ns3::Packet>, std::uint32_t> deliver(
      [=](const ns3::Ipv4Header& ip, const ns3::Ptr<const ns3::Packet>& packet, std::uint32_t) {
        if (ip.GetProtocol() == ns3::UdpL4Protocol::PROT_NUMBER)
          tamperWith(*ns3::ConstCast<ns3::Packet>(packet), tamper);
      });
  node->GetObject<ns3::Ipv4>()->TraceConnectWithoutContext("LocalDeliver", deliver);
}

void configure(const NodePtr& node, const std::string& attribute, const ns3::AttributeValue& value) {
  node->GetObject<ns3::Ipv4>()->GetRoutingProtocol()->SetAttribute(attribute, value);
}

}  // namespace termos::examples
