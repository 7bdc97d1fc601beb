// IP itself says neither who the last hop was nor which transmission a packet belongs to: data keeps its source and
// its uid from hop to hop. So each send marks the packet with the sender and a new id.

#include <ns3/ipv4-header.h>
#include <ns3/ipv4.h>
#include <ns3/packet.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "ip_header.h"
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

IpHeader summarize(const ns3::Ipv4Header& header) {
  return {header.GetSource().Get(), header.GetDestination().Get(), header.GetIdentification(), header.GetProtocol(),
          header.GetTtl()};
}

enum class Leg : std::uint8_t {
  Broadcast,
  End,      ///< A unicast at its source or destination.
  Transit,  ///< A unicast at a node that only routes it.
};

/// Where a datagram leaves a node or reaches it.
struct Interface {
  std::uint32_t index = 0;
  std::uint32_t arrivalAddress = 0;  ///< 0 for a send.
};

/// Publishes the messages of one datagram at one node.
class Transmission final : public Datagram {
 public:
  /// `event` is what its messages share. Without `firstId` they have no id.
  Transmission(TapContext& context, const client::Event& event, const IpHeader& header, Interface interface,
               std::optional<std::uint64_t> firstId)
      : context_(context), event_(event), header_(header), interface_(interface), nextId_(firstId) {}

  /// Gives the number of messages.
  std::uint64_t publish(ByteReader ipPayload, std::uint64_t uid, Leg leg) {
    const PortDecoder* decoder = findDecoder(ipPayload);
    const bool oneHop = decoder != nullptr && decoder->reach == Reach::OneHop;
    if (event_.kind == client::EventKind::Send && oneHop && leg == Leg::End) event_.peer = destination();
    // IP may route even a one-hop protocol's message, when its route to the neighbour is stale. The protocol at the
    // nodes in between never sees it.
    if (decoder != nullptr && !(oneHop && leg == Leg::Transit)) decoder->decode(*this);
    if (count_ > 0) return count_;
    message("data", {{"src", source()},
                     {"dst", destination()},
                     {"uid", uid},
                     {"ttl", header_.ttl},
                     {"ip_id", header_.identification},
                     {"broadcast", leg == Leg::Broadcast}});
    return count_;
  }

  ByteReader payload() const override { return payload_; }
  int ttl() const override { return header_.ttl; }
  client::Node source() override { return nodeAt(header_.source); }
  client::Node destination() override { return nodeAt(header_.destination); }
  std::uint32_t sourceAddress() const override { return header_.source; }
  std::uint32_t arrivalAddress() const override { return interface_.arrivalAddress; }
  client::Node nodeAt(std::uint32_t address) override { return context_.nodes.idAt(address); }

  void message(std::string_view name, client::Fields fields) override {
    context_.fields.assign(fields.begin(), fields.end());
    // A user's protocol may have a field of this name, and keeps it.
    const auto isInterface = [](const client::Field& field) { return field.name == "interface"; };
    if (std::none_of(fields.begin(), fields.end(), isInterface))
      context_.fields.push_back({"interface", interface_.index});
    event_.name = name;
    event_.fields = context_.fields;
    if (nextId_) event_.id = (*nextId_)++;
    if (context_.client) context_.client.publish(event_);
    ++count_;
  }

 private:
  const PortDecoder* findDecoder(ByteReader udp) {
    if (header_.protocol != kUdpProtocol) return nullptr;
    const PortDecoder* decoder = context_.decoderFor(udp);
    udp.skip(8);
    payload_ = udp;
    return decoder;
  }

  TapContext& context_;
  client::Event event_;
  IpHeader header_;
  Interface interface_;
  std::optional<std::uint64_t> nextId_;
  ByteReader payload_{nullptr, 0};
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
    context_.nextMessageId += Transmission(context_, event, summarize(header), {interface}, hop.number)
                                  .publish(copyBytes(*payload), payload->GetUid(),
                                           legOf(header.GetDestination(), header.GetSource(), interface));
    addMark(*payload, hop);
  }

  void arrived(PacketPtr packet, ns3::Ptr<ns3::Ipv4> /*ip*/, std::uint32_t interface) {
    reassembling_ = false;
    if (interface == kLoopback || !context_.publishes(node_)) return;
    ByteReader bytes = copyBytes(*packet);
    const IpHeader header = readIpHeader(bytes);
    const bool whole = header.isFirstFragment && header.isLastFragment;
    reassembling_ = !whole && ip_->IsDestinationAddress(ns3::Ipv4Address(header.destination), interface);
    if (header.isFirstFragment && !reassembling_) received(header, bytes, *packet, interface);
  }

  void delivered(const ns3::Ipv4Header& header, PacketPtr payload, std::uint32_t interface) {
    if (reassembling_) received(summarize(header), copyBytes(*payload), *payload, interface);
    reassembling_ = false;
  }
  // NOLINTEND(performance-unnecessary-value-param)

  void received(const IpHeader& header, ByteReader payload, const ns3::Packet& packet, std::uint32_t interface) {
    const std::optional<Hop> hop = latestMark<Hop>(packet);
    const client::Event event{simulatorTime(), client::EventKind::Receive, context_.nodes.id(node_),
                              hop ? context_.nodes.id(hop->sender) : client::Node()};
    const ns3::Ipv4Address destination(header.destination);
    const std::uint32_t own = ip_->GetNAddresses(interface) > 0 ? ip_->GetAddress(interface, 0).GetLocal().Get() : 0;
    Transmission(context_, event, header, {interface, own}, hop ? std::optional(hop->number) : std::nullopt)
        .publish(payload, packet.GetUid(), legOf(destination, destination, interface));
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
