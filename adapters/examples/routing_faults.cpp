#include "routing_faults.h"

#include <ns3/boolean.h>
#include <ns3/ipv4-route.h>
#include <ns3/olsr-routing-protocol.h>
#include <ns3/udp-header.h>
#include <ns3/udp-l4-protocol.h>
#include <ns3/uinteger.h>

#include <algorithm>
#include <stdexcept>

namespace termos::examples {
namespace {

using namespace std::chrono_literals;
using Bytes = std::vector<std::uint8_t>;
using PacketPtr = ns3::Ptr<ns3::Packet>;
/// Gets a routing packet's UDP payload, which it may change, and says how many copies of it go on.
using Tamper = std::function<int(Bytes&)>;

int tamperWith(ns3::Packet& packet, const Tamper& tamper) {
  ns3::UdpHeader udp;
  packet.PeekHeader(udp);
  if (udp.GetDestinationPort() != kAodvPort && udp.GetDestinationPort() != kOlsrPort) return 1;
  packet.RemoveHeader(udp);
  Bytes bytes(packet.GetSize());
  packet.CopyData(bytes.data(), packet.GetSize());
  const int copies = tamper(bytes);
  packet.RemoveAtStart(packet.GetSize());
  packet.AddAtEnd(ns3::Create<ns3::Packet>(bytes.data(), bytes.size()));
  packet.AddHeader(udp);
  return copies;
}

/// Between UDP and IP, on the way out.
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

/// Between IP and UDP, on the way in.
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

// Offsets and codes from RFC 3561, section 5.
constexpr std::size_t kType = 0, kFlags = 1, kHops = 3, kReplyDestination = 4, kReplySequence = 8, kReplyOrigin = 12;
constexpr std::uint8_t kRequest = 1, kReply = 2, kError = 3, kDestinationOnly = 0x10;

bool isHello(const Bytes& bytes) {
  return bytes[kType] == kReply && std::equal(&bytes[kReplyDestination], &bytes[kReplySequence], &bytes[kReplyOrigin]);
}

int repeatRequest(Bytes& bytes) { return bytes[kType] == kRequest && bytes[kHops] > 0 ? 2 : 1; }
int dropOwnReply(Bytes& bytes) { return bytes[kType] == kReply && bytes[kHops] == 0 && !isHello(bytes) ? 0 : 1; }
int dropError(Bytes& bytes) { return bytes[kType] == kError ? 0 : 1; }

template <std::uint8_t Type>
int undoHop(Bytes& bytes) {
  if (bytes[kType] == Type && bytes[kHops] > 0) --bytes[kHops];
  return 1;
}

int zeroHelloSequence(Bytes& bytes) {
  if (isHello(bytes)) std::fill(&bytes[kReplySequence], &bytes[kReplyOrigin], 0);
  return 1;
}

int clearDestinationOnly(Bytes& bytes) {
  if (bytes[kType] == kRequest) bytes[kFlags] &= ~kDestinationOnly;
  return 1;
}

// Offsets and codes from RFC 3626, sections 3.3 and 6.1. Messages, and a hello's link blocks, give their size alike.
constexpr std::size_t kFirstMessage = 4, kFirstLinkBlock = 16;
constexpr std::uint8_t kOlsrHello = 1, kTopologyControl = 2, kAsymmetric = 1, kSymmetric = 2, kLost = 3;

std::size_t following(const Bytes& bytes, std::size_t at) {
  return at + bytes[at + 2] * std::size_t{256} + bytes[at + 3];
}

template <std::uint8_t From, std::uint8_t To>
int misreportLinks(Bytes& bytes) {
  for (std::size_t message = kFirstMessage; message < bytes.size(); message = following(bytes, message)) {
    if (bytes[message] != kOlsrHello) continue;
    for (std::size_t link = message + kFirstLinkBlock; link < following(bytes, message);
         link = following(bytes, link)) {
      if ((bytes[link] & 3U) == From) bytes[link] ^= From ^ To;
    }
  }
  return 1;
}

int repeatTopologyControl(Bytes& bytes) { return bytes[kFirstMessage] == kTopologyControl ? 2 : 1; }

void forwardUnasked(const NodePtr& node) {
  const ns3::Callback<void, const ns3::olsr::PacketHeader&, const ns3::olsr::MessageList&> forward(
      [=](ns3::olsr::PacketHeader header, const ns3::olsr::MessageList& messages) {
        ns3::olsr::MessageHeader message = messages.front();
        if (message.GetMessageType() != ns3::olsr::MessageHeader::TC_MESSAGE || message.GetHopCount() > 0) return;
        message.SetHopCount(1);
        header.SetPacketLength(header.GetSerializedSize() + message.GetSerializedSize());
        const PacketPtr packet = ns3::Create<ns3::Packet>();
        packet->AddHeader(message);
        packet->AddHeader(header);
        after(node, 5ms, [=] {
          node->GetObject<ns3::UdpL4Protocol>()->Send(packet, addressOf(node), ns3::Ipv4Address::GetBroadcast(),
                                                      kOlsrPort, kOlsrPort);
        });
      });
  node->GetObject<ns3::olsr::RoutingProtocol>()->TraceConnectWithoutContext("Rx", forward);
}

void keepOneRelay(const NodePtr& node) {
  const auto olsr = node->GetObject<ns3::olsr::RoutingProtocol>();
  const ns3::Callback<void, std::uint32_t> trim([&state = olsr->GetOlsrState()](std::uint32_t) {
    // NOLINTNEXTLINE(*-const-cast): OLSR offers no proper way to corrupt it
    if (state.GetMprSet().size() > 1) const_cast<ns3::olsr::OlsrState&>(state).SetMprSet({*state.GetMprSet().begin()});
  });
  olsr->TraceConnectWithoutContext("RoutingTableChanged", trim);
}

struct Fault {
  Routing routing;
  std::string_view name;
  std::function<void(const NodePtr&)> plant;
};

const std::vector<Fault>& faults() {
  const auto sending = [](const Tamper& tamper) { return [=](const NodePtr& node) { onSend(node, tamper); }; };
  const auto setting = [](const char* attribute, const auto& value) {
    return [=](const NodePtr& node) { configure(node, attribute, value); };
  };
  static const std::vector<Fault> all{
      {Routing::Aodv, "repeat-rreq", sending(repeatRequest)},
      {Routing::Aodv, "stuck-rreq-hops", sending(undoHop<kRequest>)},
      {Routing::Aodv, "stuck-rrep-hops", sending(undoHop<kReply>)},
      {Routing::Aodv, "mute-destination", sending(dropOwnReply)},
      {Routing::Aodv, "ignore-dst-only",
       [](const NodePtr& node) {
         configure(node, "DestinationOnly", ns3::BooleanValue(true));
         onReceive(node, clearDestinationOnly);
       }},
      {Routing::Aodv, "zero-hello-seq", sending(zeroHelloSequence)},
      {Routing::Aodv, "no-rreq-limit", setting("RreqRateLimit", ns3::UintegerValue(1000))},
      {Routing::Aodv, "no-rerr", sending(dropError)},
      {Routing::Olsr, "never-symmetric", sending(misreportLinks<kSymmetric, kAsymmetric>)},
      {Routing::Olsr, "keep-lost-links", sending(misreportLinks<kLost, kAsymmetric>)},
      {Routing::Olsr, "repeat-tc", sending(repeatTopologyControl)},
      {Routing::Olsr, "forward-unasked", forwardUnasked},
      {Routing::Olsr, "slow-hello", setting("HelloInterval", ns3::TimeValue(ns3::Seconds(3)))},
      {Routing::Olsr, "slow-tc", setting("TcInterval", ns3::TimeValue(ns3::Seconds(8)))},
      {Routing::Olsr, "one-relay", keepOneRelay},
  };
  return all;
}

std::string namesFor(Routing routing) {
  std::string names;
  for (const Fault& fault : faults()) {
    if (fault.routing == routing) names.append(names.empty() ? "" : ", ").append(fault.name);
  }
  return names;
}

}  // namespace

void plantRoutingFault(const ns3::NodeContainer& nodes, Routing routing, const std::string& name) {
  for (const Fault& fault : faults()) {
    if (fault.routing != routing || fault.name != name) continue;
    std::for_each(nodes.Begin(), nodes.End(), fault.plant);
    return;
  }
  throw std::runtime_error("this protocol has no fault '" + name + "'. It has " + namesFor(routing));
}

std::string routingFaultNames() {
  return "for AODV " + namesFor(Routing::Aodv) + "; for OLSR " + namesFor(Routing::Olsr);
}

}  // namespace termos::examples
