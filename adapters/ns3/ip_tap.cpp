// IP itself says neither who the last hop was nor which transmission a packet belongs to: data keeps its source and
// its uid from hop to hop. So each send marks the packet with the sender and a new id.

#include <ns3/packet.h>

#include <algorithm>
#include <optional>
#include <type_traits>
#include <vector>

#include "ip_versions.h"
#include "mark.h"
#include "tap.h"

namespace termos {
namespace {

using PacketPtr = ns3::Ptr<const ns3::Packet>;

struct Hop {
  static constexpr const char* kName = "termos::Hop";

  std::uint64_t number = 0;  ///< The id of the datagram's first message. The others are numbered on from it.
  std::uint64_t uid = 0;     ///< At the source. 6LoWPAN makes a new packet of its fragments.
  std::uint32_t sender = 0;
  std::uint32_t ttl = 0;
};

enum class Leg : std::uint8_t {
  Broadcast,
  End,      ///< A unicast at its source or destination.
  Transit,  ///< A unicast at a node that only routes it.
};

/// Where a datagram leaves a node or reaches it.
struct Interface {
  std::uint32_t index = 0;
  IpAddress arrivalAddress{};  ///< Empty for a send.
};

/// Publishes the messages of one datagram at one node.
class Transmission final : public IpDatagram {
 public:
  /// `event` is what its messages share. Without `firstId` they have no id.
  Transmission(TapContext& context, const client::Event& event, const IpPacket& packet, const Interface& interface,
               std::optional<std::uint64_t> firstId)
      : Transmission(context, event, packet.header, readUdpPacketToEnd(packet), interface, firstId) {}

  /// Gives the number of messages.
  std::uint64_t publish(std::uint64_t uid, Leg leg) {
    const bool oneHop = decoder_ != nullptr && decoder_->reach == Reach::OneHop;
    if (event_.kind == client::EventKind::Send && oneHop && leg == Leg::End) event_.peer = destination();
    // IP may route even a one-hop protocol's message, when its route to the neighbour is stale. The protocol at the
    // nodes in between never sees it.
    if (decoder_ != nullptr && !(oneHop && leg == Leg::Transit)) decoder_->decode(*this);
    if (count_ > 0) return count_;
    message("data", {{"src", source()},
                     {"dst", destination()},
                     {"uid", uid},
                     {"ttl", ttl()},
                     {"ip_id", header().source.isV4() ? header().identification : client::Value()},
                     {"broadcast", leg == Leg::Broadcast}});
    return count_;
  }

  client::Node ownerOf(const IpAddress& address) override { return context_.nodes.ownerOf(address); }

  void message(std::string_view name, client::Fields fields) override {
    context_.fields.assign(fields.begin(), fields.end());
    // A user's protocol may have a field of this name, and keeps it.
    const auto isInterface = [](const client::Field& field) { return field.name == "interface"; };
    if (std::none_of(fields.begin(), fields.end(), isInterface)) context_.fields.push_back({"interface", interface_});
    event_.name = name;
    event_.fields = context_.fields;
    if (nextId_) event_.id = (*nextId_)++;
    if (context_.client) context_.client.publish(event_);
    ++count_;
  }

 private:
  Transmission(TapContext& context, const client::Event& event, const IpHeader& header,
               const std::optional<UdpPacket>& udp, const Interface& interface, std::optional<std::uint64_t> firstId)
      : IpDatagram(header, udp.value_or(UdpPacket()).payload, interface.arrivalAddress),
        context_(context),
        decoder_(udp ? context.decoders.find(*udp) : nullptr),
        event_(event),
        interface_(interface.index),
        nextId_(firstId) {}

  TapContext& context_;
  const PortDecoder* decoder_;
  client::Event event_;
  std::uint32_t interface_;
  std::optional<std::uint64_t> nextId_;
  std::uint64_t count_ = 0;
};

/// A datagram is one event however it is fragmented: at its ends it is seen whole, and a router's first fragment
/// stands for it.
template <typename Ip, typename Header>
class IpTap final : public Tap {
 public:
  IpTap(TapContext& context, std::uint32_t node, const ns3::Ptr<Ip>& ip) : context_(context), node_(node), ip_(ip) {
    ip->TraceConnectWithoutContext("SendOutgoing", ns3::MakeCallback(&IpTap::originated, this));
    for (const char* trace : {"UnicastForward", "MulticastForward"})
      ip->TraceConnectWithoutContext(trace, ns3::MakeCallback(&IpTap::forwarded, this));
    ip->TraceConnectWithoutContext("Rx", ns3::MakeCallback(&IpTap::arrived, this));
    ip->TraceConnectWithoutContext("LocalDeliver", ns3::MakeCallback(&IpTap::delivered, this));
  }

 private:
  // NOLINTBEGIN(performance-unnecessary-value-param): the trace sources fix these signatures.
  void originated(const Header& header, PacketPtr payload, std::uint32_t interface) {
    sent(header, *payload, payload->GetUid(), interface);
  }

  void forwarded(const Header& header, PacketPtr payload, std::uint32_t interface) {
    const auto last = std::is_same_v<Ip, ns3::Ipv6> ? latestMark<Hop>(*payload) : std::nullopt;
    sent(header, *payload, last ? last->uid : payload->GetUid(), interface);
  }

  void arrived(PacketPtr packet, ns3::Ptr<Ip> /*ip*/, std::uint32_t interface) {
    reassembling_.reset();
    if (interface == kLoopbackInterface || !context_.publishes(node_)) return;
    const auto read = readIpPacket(copyBytes(*packet));
    if (!read) return;
    if (read->header.isFragment() && isForThisNode(*ip_, read->header.destination, interface)) {
      reassembling_ = read->header;
      reassembling_->fragmentOffset = 0;
    } else if (read->header.fragmentOffset == 0) {
      received(*read, *packet, interface);
    }
  }

  void delivered(const Header& /*header*/, PacketPtr payload, std::uint32_t interface) {
    if (reassembling_) received({*reassembling_, copyBytes(*payload)}, *payload, interface);
    reassembling_.reset();
  }
  // NOLINTEND(performance-unnecessary-value-param)

  void sent(const Header& header, const ns3::Packet& payload, std::uint64_t uid, std::uint32_t interface) {
    if (interface == kLoopbackInterface || !context_.publishes(node_) || !ip_->IsUp(interface)) return;
    const IpPacket read = toIpPacket(header, copyBytes(payload));
    if (read.header.fragmentOffset != 0 || isNeighbourDiscovery(read)) return;
    const Hop hop{context_.nextMessageId, uid, node_, read.header.ttl};
    const client::Event event{simulatorTime(), client::EventKind::Send, context_.nodes.id(node_)};
    context_.nextMessageId += Transmission(context_, event, read, {interface}, hop.number)
                                  .publish(uid, legOf(read.header.destination, read.header.source, interface));
    addMark(payload, hop);
  }

  void received(const IpPacket& read, const ns3::Packet& packet, std::uint32_t interface) {
    if (isNeighbourDiscovery(read)) return;
    const Leg leg = legOf(read.header.destination, read.header.destination, interface);
    std::optional<Hop> hop = latestMark<Hop>(packet);
    const std::uint64_t uid = hop ? hop->uid : packet.GetUid();
    // No trace source tells of a multicast that IPv6 forwards, so its mark is that of an earlier hop.
    if (hop && read.header.destination.isMulticast() && hop->ttl != read.header.ttl) hop.reset();
    const client::Event event{simulatorTime(), client::EventKind::Receive, context_.nodes.id(node_),
                              hop ? context_.nodes.id(hop->sender) : client::Node()};
    const IpAddress own = ip_->GetNAddresses(interface) > 0 ? addressOn(*ip_, interface, 0) : IpAddress();
    Transmission(context_, event, read, {interface, own}, hop ? std::optional(hop->number) : std::nullopt)
        .publish(uid, leg);
  }

  /// `end` is the source of a send, or the destination of a receive.
  Leg legOf(const IpAddress& destination, const IpAddress& end, std::uint32_t interface) const {
    if (isBroadcast(*ip_, destination, interface)) return Leg::Broadcast;
    return hasAddress(*ip_, end) ? Leg::End : Leg::Transit;
  }

  ByteReader copyBytes(const ns3::Packet& packet) {
    bytes_.resize(std::max<std::size_t>(bytes_.size(), packet.GetSize()));
    return {bytes_.data(), packet.CopyData(bytes_.data(), packet.GetSize())};
  }

  TapContext& context_;
  std::uint32_t node_;
  ns3::Ptr<Ip> ip_;
  std::vector<std::uint8_t> bytes_;
  std::optional<IpHeader> reassembling_;  ///< The packet that IP is handling is a fragment of this, for this node.
};

template <typename Ip, typename Header>
std::unique_ptr<Tap> tapIp(TapContext& context, const ns3::Ptr<ns3::Node>& node) {
  const auto ip = node->GetObject<Ip>();
  return ip ? std::make_unique<IpTap<Ip, Header>>(context, node->GetId(), ip) : nullptr;
}

}  // namespace

std::unique_ptr<Tap> tapIpv4(TapContext& context, const ns3::Ptr<ns3::Node>& node) {
  return tapIp<ns3::Ipv4, ns3::Ipv4Header>(context, node);
}

std::unique_ptr<Tap> tapIpv6(TapContext& context, const ns3::Ptr<ns3::Node>& node) {
  return tapIp<ns3::Ipv6, ns3::Ipv6Header>(context, node);
}

}  // namespace termos
