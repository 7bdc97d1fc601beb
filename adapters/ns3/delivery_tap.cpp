#include <ns3/arp-cache.h>
#include <ns3/arp-l3-protocol.h>
#include <ns3/ipv4-interface.h>
#include <ns3/ipv4-l3-protocol.h>
#include <ns3/queue-disc.h>
#include <ns3/traffic-control-layer.h>
#include <ns3/wifi-mac.h>
#include <ns3/wifi-mpdu.h>
#include <ns3/wifi-net-device.h>

#include <array>
#include <optional>
#include <utility>

#include "ip_packets.h"
#include "mark.h"
#include "refusals.h"
#include "tap.h"

namespace termos {
namespace {

/// Marks an application's packet, since the layers that drop one often have its IP header no longer, or not yet.
struct Offer {
  static constexpr const char* kName = "termos::Offer";

  std::uint64_t number = 0;
  std::uint64_t uid = 0;
  std::uint32_t source = 0;       ///< A node's number.
  std::uint32_t destination = 0;  ///< An address.
  std::uint32_t size = 0;
};

std::string_view nameOf(ns3::Ipv4L3Protocol::DropReason reason) {
  switch (reason) {
    case ns3::Ipv4L3Protocol::DROP_TTL_EXPIRED:
      return "ttl_expired";
    case ns3::Ipv4L3Protocol::DROP_NO_ROUTE:
    case ns3::Ipv4L3Protocol::DROP_ROUTE_ERROR:  // AODV gives up a search
      return "no_route";
    case ns3::Ipv4L3Protocol::DROP_INTERFACE_DOWN:
      return "interface_down";
    case ns3::Ipv4L3Protocol::DROP_FRAGMENT_TIMEOUT:
      return "fragment_timeout";
    default:
      return "bad_packet";
  }
}

std::string_view nameOf(ns3::WifiMacDropReason reason) {
  if (reason == ns3::WIFI_MAC_DROP_REACHED_RETRY_LIMIT) return "retry_limit";
  return reason == ns3::WIFI_MAC_DROP_FAILED_ENQUEUE ? "queue_full" : "queue_timeout";
}

/// Publishes `offer`, `deliver` and `drop` for applications' packets: UDP datagrams to one other node, except those of
/// a one-hop protocol.
class DeliveryTap final : public Tap {
 public:
  DeliveryTap(TapContext& context, std::uint32_t node, const ns3::Ptr<ns3::Ipv4L3Protocol>& ip)
      : context_(context), node_(node), ip_(ip) {
    ip->TraceConnectWithoutContext("SendOutgoing", ns3::MakeCallback(&DeliveryTap::sent, this));
    ip->TraceConnectWithoutContext("LocalDeliver", ns3::MakeCallback(&DeliveryTap::delivered, this));
    ip->TraceConnectWithoutContext("Drop", ns3::MakeCallback(&DeliveryTap::droppedByIp, this));
    if (const auto arp = ip->GetObject<ns3::ArpL3Protocol>()) listenToArp(*arp);
    onRefusal(ip, [this](const ns3::Packet& packet, const ns3::Ipv4Header& header) { refused(packet, header); });
    listenToNewInterfaces();
  }

  void sample() override { listenToNewInterfaces(); }

 private:
  void listenToArp(ns3::ObjectBase& arp) {
    arp.TraceConnectWithoutContext("Drop", ns3::MakeCallback(&DeliveryTap::droppedByArp, this));
  }

  void listenToNewInterfaces() {
    for (; interfaces_ < ip_->GetNInterfaces(); ++interfaces_) {
      const auto interface = ip_->GetInterface(interfaces_);
      const auto device = interface->GetDevice();
      if (const auto cache = interface->GetArpCache()) listenToArp(*cache);
      if (const auto queue = ip_->GetObject<ns3::TrafficControlLayer>()->GetRootQueueDiscOnDevice(device))
        queue->TraceConnectWithoutContext("Drop", ns3::MakeCallback(&DeliveryTap::droppedByQueue, this));
      if (const auto wifi = ns3::DynamicCast<ns3::WifiNetDevice>(device))
        wifi->GetMac()->TraceConnectWithoutContext("DroppedMpdu", ns3::MakeCallback(&DeliveryTap::droppedByWifi, this));
    }
  }

  // NOLINTBEGIN(performance-unnecessary-value-param): the trace sources fix these signatures.
  void sent(const ns3::Ipv4Header& header, ns3::Ptr<const ns3::Packet> datagram, std::uint32_t /*interface*/) {
    if (isForAnotherNode(header) && !isOneHop(header, *datagram))
      addMark(*datagram, offer(header, *datagram, datagram->GetSize() - kUdpHeaderSize));
  }

  void delivered(const ns3::Ipv4Header& header, ns3::Ptr<const ns3::Packet> datagram, std::uint32_t /*interface*/) {
    if (const auto offered = offerOf(header, *datagram)) publish("deliver", *offered);
  }

  void droppedByIp(const ns3::Ipv4Header& header, ns3::Ptr<const ns3::Packet> datagram,
                   ns3::Ipv4L3Protocol::DropReason reason, ns3::Ptr<ns3::Ipv4> /*ip*/, std::uint32_t /*interface*/) {
    drop(offerOf(header, *datagram), nameOf(reason));
  }

  void droppedByArp(ns3::Ptr<const ns3::Packet> packet) { drop(latestMark<Offer>(*packet), "arp"); }

  void droppedByQueue(ns3::Ptr<const ns3::QueueDiscItem> item) {
    drop(latestMark<Offer>(*item->GetPacket()), "queue_full");
  }

  void droppedByWifi(ns3::WifiMacDropReason reason, ns3::Ptr<const ns3::WifiMpdu> frame) {
    drop(latestMark<Offer>(*frame->GetPacket()), nameOf(reason));
  }
  // NOLINTEND(performance-unnecessary-value-param)

  /// An unbound socket asks for a route before UDP has added its header. For a bound one IP asks, with a full header.
  void refused(const ns3::Packet& packet, const ns3::Ipv4Header& header) {
    const bool hasUdpHeader = header.GetPayloadSize() > 0;
    if (!isForAnotherNode(header) || (hasUdpHeader && isOneHop(header, packet))) return;
    drop(offer(header, packet, packet.GetSize() - (hasUdpHeader ? kUdpHeaderSize : 0)), "no_route");
  }

  bool isForAnotherNode(const ns3::Ipv4Header& header) const {
    if (header.GetProtocol() != kUdpProtocol) return false;
    for (std::uint32_t interface = 0; interface < ip_->GetNInterfaces(); ++interface) {
      if (ip_->IsDestinationAddress(header.GetDestination(), interface)) return false;  // true of broadcasts too
    }
    return true;
  }

  bool isOneHop(const ns3::Ipv4Header& header, const ns3::Packet& datagram) const {
    std::array<std::uint8_t, kUdpHeaderSize> start{};
    return context_.isOneHop(toIpPacket(header, {start.data(), datagram.CopyData(start.data(), start.size())}));
  }

  /// An application may send on a packet that it was given, mark and all, as a broadcast or to itself.
  static std::optional<Offer> offerOf(const ns3::Ipv4Header& header, const ns3::Packet& datagram) {
    const auto offered = latestMark<Offer>(datagram);
    return offered && offered->destination == header.GetDestination().Get() ? offered : std::nullopt;
  }

  Offer offer(const ns3::Ipv4Header& header, const ns3::Packet& packet, std::uint32_t size) {
    const Offer offered{++context_.offers, packet.GetUid(), node_, header.GetDestination().Get(), size};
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
                            {"size", offered.size},
                            {"reason", reason}});
  }

  TapContext& context_;
  std::uint32_t node_;
  ns3::Ptr<ns3::Ipv4L3Protocol> ip_;
  std::uint32_t interfaces_ = 1;  ///< How many are listened to. The loopback needs none of it.
  std::uint64_t lastDropped_ = 0;
};

}  // namespace

std::unique_ptr<Tap> tapDeliveries(TapContext& context, const ns3::Ptr<ns3::Node>& node) {
  const auto ip = node->GetObject<ns3::Ipv4L3Protocol>();
  return ip && context.wantsDeliveries ? std::make_unique<DeliveryTap>(context, node->GetId(), ip) : nullptr;
}

}  // namespace termos
