#include <ns3/arp-cache.h>
#include <ns3/arp-l3-protocol.h>
#include <ns3/ipv4-interface.h>
#include <ns3/ipv4-l3-protocol.h>
#include <ns3/ipv6-l3-protocol.h>
#include <ns3/queue-disc.h>
#include <ns3/traffic-control-layer.h>

#include <array>
#include <optional>
#include <set>
#include <utility>

#include "ip_versions.h"
#include "mark.h"
#include "refusals.h"
#include "tap.h"
#include "wifi_drops.h"

namespace termos {
namespace {

/// Marks an application's packet, since the layers that drop one often have its IP header no longer, or not yet.
struct Offer {
  static constexpr const char* kName = "termos::Offer";

  std::uint64_t number = 0;
  std::uint64_t uid = 0;
  std::uint32_t source = 0;  ///< A node's number.
  IpAddress destination;
  std::uint32_t size = 0;
};

template <typename Stack>
std::string_view nameOfDrop(typename Stack::DropReason reason) {
  switch (reason) {
    case Stack::DROP_TTL_EXPIRED:
      return "ttl_expired";
    case Stack::DROP_NO_ROUTE:
    case Stack::DROP_ROUTE_ERROR:  // AODV gives up a search
      return "no_route";
    case Stack::DROP_INTERFACE_DOWN:
      return "interface_down";
    case Stack::DROP_FRAGMENT_TIMEOUT:
      return "fragment_timeout";
    default:
      return "bad_packet";
  }
}

/// Publishes `offer`, `deliver` and `drop` for applications' packets: UDP datagrams to one other node, except those of
/// a one-hop protocol.
class DeliveryTap final : public Tap {
 public:
  DeliveryTap(TapContext& context, const ns3::Ptr<ns3::Node>& node)
      : context_(context),
        node_(node->GetId()),
        v4_(node->GetObject<ns3::Ipv4L3Protocol>()),
        v6_(node->GetObject<ns3::Ipv6L3Protocol>()) {
    if (v4_) listenToIp<ns3::Ipv4, ns3::Ipv4Header>(v4_);
    if (v6_) listenToIp<ns3::Ipv6, ns3::Ipv6Header>(v6_);
    if (const auto arp = node->GetObject<ns3::ArpL3Protocol>()) listenToArp(*arp);
    listenToNewInterfaces();
  }

  void sample() override { listenToNewInterfaces(); }

 private:
  template <typename Ip, typename Header, typename Stack>
  void listenToIp(const ns3::Ptr<Stack>& ip) {
    ip->TraceConnectWithoutContext("SendOutgoing", ns3::MakeCallback(&DeliveryTap::sent<Header>, this));
    ip->TraceConnectWithoutContext("LocalDeliver", ns3::MakeCallback(&DeliveryTap::delivered<Header>, this));
    ip->TraceConnectWithoutContext("Drop", ns3::MakeCallback(&DeliveryTap::droppedByIp<Ip, Header, Stack>, this));
    onRefusal(ns3::Ptr<Ip>(ip), RefusalHandler<Header>([this](const ns3::Packet& packet, const Header& header) {
                refused(packet, header);
              }));
  }

  void listenToArp(ns3::ObjectBase& arp) {
    arp.TraceConnectWithoutContext("Drop", ns3::MakeCallback(&DeliveryTap::droppedByArp, this));
  }

  void listenToNewInterfaces() {
    for (; v4_ && interfacesV4_ < v4_->GetNInterfaces(); ++interfacesV4_) {
      if (const auto cache = v4_->GetInterface(interfacesV4_)->GetArpCache()) listenToArp(*cache);
      listenToDevice(v4_->GetNetDevice(interfacesV4_));
    }
    for (; v6_ && interfacesV6_ < v6_->GetNInterfaces(); ++interfacesV6_)
      listenToDevice(v6_->GetNetDevice(interfacesV6_));
  }

  void listenToDevice(const ns3::Ptr<ns3::NetDevice>& device) {
    if (!devices_.insert(device->GetIfIndex()).second) return;  // it has an interface of each version
    if (const auto queue = device->GetNode()->GetObject<ns3::TrafficControlLayer>()->GetRootQueueDiscOnDevice(device))
      queue->TraceConnectWithoutContext("Drop", ns3::MakeCallback(&DeliveryTap::droppedByQueue, this));
    onWifiDrop(device,
               [this](const ns3::Packet& packet, std::string_view reason) { drop(latestMark<Offer>(packet), reason); });
  }

  // NOLINTBEGIN(performance-unnecessary-value-param): the trace sources fix these signatures.
  template <typename Header>
  void sent(const Header& header, ns3::Ptr<const ns3::Packet> datagram, std::uint32_t /*interface*/) {
    const IpHeader read = toIpPacket(header).header;
    if (isForAnotherNode(read) && !isOneHop(read, *datagram))
      addMark(*datagram, offer(read, *datagram, datagram->GetSize() - kUdpHeaderSize));
  }

  template <typename Header>
  void delivered(const Header& header, ns3::Ptr<const ns3::Packet> datagram, std::uint32_t /*interface*/) {
    if (const auto offered = offerOf(header.GetDestination(), *datagram)) publish("deliver", *offered);
  }

  template <typename Ip, typename Header, typename Stack>
  void droppedByIp(const Header& header, ns3::Ptr<const ns3::Packet> datagram, typename Stack::DropReason reason,
                   ns3::Ptr<Ip> /*ip*/, std::uint32_t /*interface*/) {
    drop(offerOf(header.GetDestination(), *datagram), nameOfDrop<Stack>(reason));
  }

  void droppedByArp(ns3::Ptr<const ns3::Packet> packet) { drop(latestMark<Offer>(*packet), "arp"); }

  void droppedByQueue(ns3::Ptr<const ns3::QueueDiscItem> item) {
    drop(latestMark<Offer>(*item->GetPacket()), "queue_full");
  }
  // NOLINTEND(performance-unnecessary-value-param)

  /// An unbound socket asks for a route before UDP has added its header. For a bound one IP asks, with a full header.
  template <typename Header>
  void refused(const ns3::Packet& packet, const Header& header) {
    const IpHeader read = toIpPacket(header).header;
    const bool hasUdpHeader = payloadSizeIn(header) > 0;
    if (!isForAnotherNode(read) || (hasUdpHeader && isOneHop(read, packet))) return;
    drop(offer(read, packet, packet.GetSize() - (hasUdpHeader ? kUdpHeaderSize : 0)), "no_route");
  }

  bool isForAnotherNode(const IpHeader& header) const {
    if (header.protocol != kUdpProtocol) return false;
    if (header.destination.isV6()) return !isForThisNode(*v6_, header.destination, kLoopbackInterface);
    for (std::uint32_t interface = 0; interface < v4_->GetNInterfaces(); ++interface) {
      if (isForThisNode(*v4_, header.destination, interface)) return false;
    }
    return true;
  }

  bool isOneHop(const IpHeader& header, const ns3::Packet& datagram) const {
    std::array<std::uint8_t, kUdpHeaderSize> start{};
    return context_.isOneHop({header, {start.data(), datagram.CopyData(start.data(), start.size())}});
  }

  /// An application may send on a packet that it was given, mark and all, as a broadcast or to itself.
  static std::optional<Offer> offerOf(const Ns3Address& destination, const ns3::Packet& datagram) {
    const auto offered = latestMark<Offer>(datagram);
    return offered && offered->destination == destination ? offered : std::nullopt;
  }

  Offer offer(const IpHeader& header, const ns3::Packet& packet, std::uint32_t size) {
    const Offer offered{++context_.offers, packet.GetUid(), node_, header.destination, size};
    publish("offer", offered);
    return offered;
  }

  void drop(const std::optional<Offer>& offered, std::string_view reason) {
    // The fragments of one packet are given up one after another.
    if (offered && std::exchange(lastDropped_, offered->number) != offered->number) publish("drop", *offered, reason);
  }

  void publish(std::string_view action, const Offer& offered, client::Value reason = {}) {
    if (!context_.publishes(node_)) return;
    NodeDirectory& nodes = context_.nodes;
    context_.client.action(simulatorTime(), nodes.id(node_), action,
                           {{"src", nodes.id(offered.source)},
                            {"dst", nodes.idAt(offered.destination)},
                            {"uid", offered.uid},
                            {"serial", offered.number},
                            {"size", offered.size},
                            {"reason", reason}});
  }

  TapContext& context_;
  std::uint32_t node_;
  ns3::Ptr<ns3::Ipv4L3Protocol> v4_;
  ns3::Ptr<ns3::Ipv6L3Protocol> v6_;
  // How many are listened to. The loopback needs none of it.
  std::uint32_t interfacesV4_ = 1;
  std::uint32_t interfacesV6_ = 1;
  std::set<std::uint32_t> devices_;
  std::uint64_t lastDropped_ = 0;
};

}  // namespace

std::unique_ptr<Tap> tapDeliveries(TapContext& context, const ns3::Ptr<ns3::Node>& node) {
  const bool hasIp = node->GetObject<ns3::Ipv4L3Protocol>() || node->GetObject<ns3::Ipv6L3Protocol>();
  return hasIp && context.wantsDeliveries ? std::make_unique<DeliveryTap>(context, node) : nullptr;
}

}  // namespace termos
