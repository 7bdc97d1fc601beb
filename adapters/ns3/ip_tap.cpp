// IP itself says neither who the last hop was nor which transmission a packet belongs to: data keeps its source and
// its uid from hop to hop. So each send marks the packet with the sender and a new id.

#include <ns3/ipv4-header.h>
#include <ns3/ipv4.h>
#include <ns3/packet.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "ip_packets.h"
#include "mark.h"
#include "tap.h"

namespace termos {
namespace {

using PacketPtr = ns3::Ptr<const ns3::Packet>;

struct Hop {
  static constexpr const char* kName = "termos::Hop";

  std::uint64_t number = 0;  ///< The id of the datagram's first message. The others are numbered on from it.
  std::uint32_t sender = 0;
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
      : Transmission(context, event, packet.header, readUdpPacket(packet), interface, firstId) {}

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
                     {"ip_id", header().identification},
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
class IpTap final : public Tap {
 public:
  IpTap(TapContext& context, std::uint32_t node, const ns3::Ptr<ns3::Ipv4>& ip)
      : context_(context), node_(node), ip_(ip) {
    for (const char* trace : {"SendOutgoing", "UnicastForward", "MulticastForward"}) {
      ip->TraceConnectWithoutContext(trace, ns3::MakeCallback(&IpTap::sent, this));
    }
    ip->TraceConnectWithoutContext("Rx", ns3::MakeCallback(&IpTap::arrived, this));
    ip->TraceConnectWithoutContext("LocalDeliver", ns3::MakeCallback(&IpTap::delivered, this));
  }

 private:
  static constexpr std::uint32_t kLoopback = 0;

  // NOLINTBEGIN(performance-unnecessary-value-param): the trace sources fix these signatures.
  void sent(const ns3::Ipv4Header& header, PacketPtr payload, std::uint32_t interface) {
    if (interface == kLoopback || header.GetFragmentOffset() != 0) return;
    if (!context_.publishes(node_) || !ip_->IsUp(interface)) return;
    const Hop hop{context_.nextMessageId, node_};
    const client::Event event{simulatorTime(), client::EventKind::Send, context_.nodes.id(node_)};
    context_.nextMessageId +=
        Transmission(context_, event, toIpPacket(header, copyBytes(*payload)), {interface}, hop.number)
            .publish(payload->GetUid(), legOf(header.GetDestination(), header.GetSource(), interface));
    addMark(*payload, hop);
  }

  void arrived(PacketPtr packet, ns3::Ptr<ns3::Ipv4> /*ip*/, std::uint32_t interface) {
    reassembling_ = false;
    if (interface == kLoopback || !context_.publishes(node_)) return;
    const auto read = readIpPacket(copyBytes(*packet));
    if (!read) return;
    const ns3::Ipv4Address destination(read->header.destination.asV4());
    reassembling_ = read->header.isFragment() && ip_->IsDestinationAddress(destination, interface);
    if (read->header.fragmentOffset == 0 && !reassembling_) received(*read, *packet, interface);
  }

  void delivered(const ns3::Ipv4Header& header, PacketPtr payload, std::uint32_t interface) {
    if (reassembling_) received(toIpPacket(header, copyBytes(*payload)), *payload, interface);
    reassembling_ = false;
  }
  // NOLINTEND(performance-unnecessary-value-param)

  void received(const IpPacket& read, const ns3::Packet& packet, std::uint32_t interface) {
    const std::optional<Hop> hop = latestMark<Hop>(packet);
    const client::Event event{simulatorTime(), client::EventKind::Receive, context_.nodes.id(node_),
                              hop ? context_.nodes.id(hop->sender) : client::Node()};
    const ns3::Ipv4Address destination(read.header.destination.asV4());
    const IpAddress own =
        ip_->GetNAddresses(interface) > 0 ? toIpAddress(ip_->GetAddress(interface, 0).GetLocal()) : IpAddress();
    Transmission(context_, event, read, {interface, own}, hop ? std::optional(hop->number) : std::nullopt)
        .publish(packet.GetUid(), legOf(destination, destination, interface));
  }

  /// `end` is the source of a send, or the destination of a receive.
  Leg legOf(ns3::Ipv4Address destination, ns3::Ipv4Address end, std::uint32_t interface) const {
    if (isBroadcast(destination, interface)) return Leg::Broadcast;
    return ip_->GetInterfaceForAddress(end) >= 0 ? Leg::End : Leg::Transit;
  }

  bool isBroadcast(ns3::Ipv4Address destination, std::uint32_t interface) const {
    if (destination.IsBroadcast() || destination.IsMulticast()) return true;
    for (std::uint32_t i = 0; i < ip_->GetNAddresses(interface); ++i) {
      const ns3::Ipv4InterfaceAddress own = ip_->GetAddress(interface, i);
      if (destination == own.GetBroadcast() && destination != own.GetLocal()) return true;
    }
    return false;
  }

  ByteReader copyBytes(const ns3::Packet& packet) {
    bytes_.resize(std::max<std::size_t>(bytes_.size(), packet.GetSize()));
    return {bytes_.data(), packet.CopyData(bytes_.data(), packet.GetSize())};
  }

  TapContext& context_;
  std::uint32_t node_;
  ns3::Ptr<ns3::Ipv4> ip_;
  std::vector<std::uint8_t> bytes_;
  bool reassembling_ = false;  ///< The packet that IP is handling is a fragment for this node.
};

}  // namespace

std::unique_ptr<Tap> tapIp(TapContext& context, const ns3::Ptr<ns3::Node>& node) {
  const auto ip = node->GetObject<ns3::Ipv4>();
  return ip ? std::make_unique<IpTap>(context, node->GetId(), ip) : nullptr;
}

}  // namespace termos
