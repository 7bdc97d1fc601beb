#include <ns3/olsr-routing-protocol.h>
#include <ns3/simulator.h>
#include <ns3/udp-l4-protocol.h>

#include <algorithm>
#include <memory>

#include "routing_faults.h"

namespace termos::examples {
namespace {

using namespace std::chrono_literals;
using Message = ns3::olsr::MessageHeader;
using PacketTrace = ns3::Callback<void, const ns3::olsr::PacketHeader&, const ns3::olsr::MessageList&>;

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

ns3::Ptr<ns3::Packet> pack(const ns3::olsr::MessageList& messages, ns3::olsr::PacketHeader header = {}) {
  auto packet = ns3::Create<ns3::Packet>();
  std::for_each(messages.rbegin(), messages.rend(), [&](const Message& message) { packet->AddHeader(message); });
  header.SetPacketLength(header.GetSerializedSize() + packet->GetSize());
  packet->AddHeader(header);
  return packet;
}

/// Lets `change` alter each TC of a packet, or drop it by giving false.
Tamper eachTopologyControl(bool (*change)(Message&)) {
  return [change](Bytes& bytes) {
    ns3::Packet before(bytes.data(), bytes.size());
    ns3::olsr::PacketHeader header;
    before.RemoveHeader(header);
    ns3::olsr::MessageList kept;
    while (before.GetSize() > 0) {
      Message message;
      before.RemoveHeader(message);
      if (message.GetMessageType() != Message::TC_MESSAGE || change(message)) kept.push_back(message);
    }
    const auto packet = pack(kept, header);
    bytes.resize(packet->GetSize());
    packet->CopyData(bytes.data(), bytes.size());
    return kept.empty() ? 0 : 1;
  };
}

bool isOwn(Message& tc) { return tc.GetHopCount() == 0; }

bool zeroHops(Message& tc) {
  tc.SetHopCount(0);
  return true;
}

bool zeroAnsn(Message& tc) {
  tc.GetTc().ansn = 0;
  return true;
}

bool advertiseNobody(Message& tc) {
  tc.GetTc().neighborAddresses.clear();
  return true;
}

void broadcastAfter(const NodePtr& node, client::Time delay, const Message& message) {
  after(node, delay, [=] {
    node->GetObject<ns3::UdpL4Protocol>()->Send(pack({message}), addressOf(node), ns3::Ipv4Address::GetBroadcast(),
                                                kOlsrPort, kOlsrPort);
  });
}

void forwardUnasked(const NodePtr& node) {
  const PacketTrace forward([=](const ns3::olsr::PacketHeader&, const ns3::olsr::MessageList& messages) {
    Message message = messages.front();
    if (message.GetMessageType() != Message::TC_MESSAGE || message.GetHopCount() > 0) return;
    message.SetHopCount(1);
    broadcastAfter(node, 5ms, message);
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

/// While the node's last TC is valid and it has no selectors, sends an empty one in each TC interval.
class EmptyTcSender : public std::enable_shared_from_this<EmptyTcSender> {
 public:
  explicit EmptyTcSender(const NodePtr& node) : node_(node), olsr_(node->GetObject<ns3::olsr::RoutingProtocol>()) {
    olsr_->TraceConnectWithoutContext("Tx", ns3::MakeCallback(&EmptyTcSender::sent, this));
  }

  void checkLater() {
    ns3::TimeValue interval;
    olsr_->GetAttribute("TcInterval", interval);
    after(node_, client::Time(interval.Get().GetNanoSeconds()), [self = shared_from_this()] { self->check(); });
  }

 private:
  void sent(const ns3::olsr::PacketHeader& /*header*/, const ns3::olsr::MessageList& messages) {
    for (const Message& message : messages) {
      if (message.GetMessageType() != Message::TC_MESSAGE || message.GetHopCount() > 0) continue;
      empty_ = message;
      empty_.GetTc() = {{}, static_cast<std::uint16_t>(message.GetTc().ansn + 1)};
      validUntil_ = ns3::Simulator::Now() + message.GetVTime();
    }
  }

  void check() {
    checkLater();
    if (!olsr_->GetMprSelectors().empty() || ns3::Simulator::Now() >= validUntil_) return;
    empty_.SetMessageSequenceNumber(--sequence_);
    broadcastAfter(node_, 3ms * (node_->GetId() % 100), empty_);  // not all nodes at once
  }

  NodePtr node_;
  ns3::Ptr<ns3::olsr::RoutingProtocol> olsr_;
  Message empty_;
  ns3::Time validUntil_;
  std::uint16_t sequence_ = 0;  ///< Counts down, away from OLSR's own message numbers, which are out of reach.
};

}  // namespace

std::vector<Fault> olsrFaults() {
  return {
      {"never-symmetric", sending(misreportLinks<kSymmetric, kAsymmetric>)},
      {"keep-lost-links", sending(misreportLinks<kLost, kAsymmetric>)},
      {"repeat-tc", sending(repeatTopologyControl)},
      {"drop-tc", sending(eachTopologyControl(isOwn))},
      {"stuck-tc-hops", sending(eachTopologyControl(zeroHops))},
      {"zero-ansn", sending(eachTopologyControl(zeroAnsn))},
      {"advertise-nobody", sending(eachTopologyControl(advertiseNobody))},
      {"forward-unasked", forwardUnasked},
      {"slow-hello", setting("HelloInterval", ns3::TimeValue(ns3::Seconds(3)))},
      {"slow-tc", setting("TcInterval", ns3::TimeValue(ns3::Seconds(8)))},
      {"one-relay", keepOneRelay},
  };
}

void addEmptyTcs(const ns3::NodeContainer& nodes) {
  for (auto node = nodes.Begin(); node != nodes.End(); ++node) std::make_shared<EmptyTcSender>(*node)->checkLater();
}

}  // namespace termos::examples
