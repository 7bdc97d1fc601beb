#include "tap.h"
#include "wifi_drops.h"

#ifdef TERMOS_NS3_WITHOUT_WIFI

std::unique_ptr<termos::Tap> termos::tapWifi(TapContext&, const ns3::Ptr<ns3::Node>&) { return nullptr; }
void termos::onWifiDrop(const ns3::Ptr<ns3::NetDevice>&, const DropHandler&) {}

#else

#include <ns3/wifi-mac.h>
#include <ns3/wifi-mpdu.h>
#include <ns3/wifi-net-device.h>

#include <array>
#include <optional>

namespace termos {
namespace {

/// Publishes `txfail` when a frame's receiver has acknowledged none of its retries.
class WifiTap final : public Tap {
 public:
  WifiTap(TapContext& context, std::uint32_t node) : context_(context), node_(node) {}

  // NOLINTNEXTLINE(performance-unnecessary-value-param): the trace source fixes the signature.
  void dropped(ns3::WifiMacDropReason reason, ns3::Ptr<const ns3::WifiMpdu> frame) {
    if (reason != ns3::WIFI_MAC_DROP_REACHED_RETRY_LIMIT || !context_.publishes(node_)) return;
    NodeDirectory& nodes = context_.nodes;
    const std::optional<IpHeader> data = routedDatagram(*frame->GetPacket());
    context_.client.action(simulatorTime(), nodes.id(node_), "txfail",
                           {{"next", nodes.idAt(frame->GetHeader().GetAddr1())},
                            {"src", data ? nodes.idAt(data->source) : client::Node()},
                            {"dst", data ? nodes.idAt(data->destination) : client::Node()},
                            {"uid", data ? frame->GetPacket()->GetUid() : client::Value()}});
  }

 private:
  /// The frame's IP header, unless it carries something else, neighbour discovery or a one-hop protocol's message.
  std::optional<IpHeader> routedDatagram(const ns3::Packet& payload) const {
    constexpr std::uint64_t kIpv4OverLlc = 0xAAAA'0300'0000'0800, kIpv6OverLlc = 0xAAAA'0300'0000'86DD;
    std::array<std::uint8_t, 256> start{};  // enough for the headers of LLC, IP and UDP
    ByteReader bytes(start.data(), payload.CopyData(start.data(), start.size()));
    const std::uint64_t llc = bytes.u64();
    const auto packet = llc == kIpv4OverLlc || llc == kIpv6OverLlc ? readIpPacket(bytes) : std::nullopt;
    if (!packet || isNeighbourDiscovery(*packet) || context_.isOneHop(*packet)) return std::nullopt;
    return packet->header;
  }

  TapContext& context_;
  std::uint32_t node_;
};

std::string_view nameOf(ns3::WifiMacDropReason reason) {
  if (reason == ns3::WIFI_MAC_DROP_REACHED_RETRY_LIMIT) return "retry_limit";
  return reason == ns3::WIFI_MAC_DROP_FAILED_ENQUEUE ? "queue_full" : "queue_timeout";
}

}  // namespace

void onWifiDrop(const ns3::Ptr<ns3::NetDevice>& device, const DropHandler& handler) {
  const auto wifi = ns3::DynamicCast<ns3::WifiNetDevice>(device);
  if (!wifi) return;
  const ns3::Callback<void, ns3::WifiMacDropReason, ns3::Ptr<const ns3::WifiMpdu> > dropped(
      [handler](ns3::WifiMacDropReason reason, const ns3::Ptr<const ns3::WifiMpdu>& frame) {
        handler(*frame->GetPacket(), nameOf(reason));
      });
  wifi->GetMac()->TraceConnectWithoutContext("DroppedMpdu", dropped);
}

std::unique_ptr<Tap> tapWifi(TapContext& context, const ns3::Ptr<ns3::Node>& node) {
  std::unique_ptr<WifiTap> tap;
  for (std::uint32_t i = 0; i < node->GetNDevices(); ++i) {
    const auto device = ns3::DynamicCast<ns3::WifiNetDevice>(node->GetDevice(i));
    if (!device) continue;
    if (!tap) tap = std::make_unique<WifiTap>(context, node->GetId());
    device->GetMac()->TraceConnectWithoutContext("DroppedMpdu", ns3::MakeCallback(&WifiTap::dropped, tap.get()));
  }
  return tap;
}

}  // namespace termos

#endif
