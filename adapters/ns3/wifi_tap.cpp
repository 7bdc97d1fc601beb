#include <ns3/wifi-mac.h>
#include <ns3/wifi-mpdu.h>
#include <ns3/wifi-net-device.h>

#include <array>
#include <optional>

#include "tap.h"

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
                            {"src", data ? nodes.idAt(data->source.asV4()) : client::Node()},
                            {"dst", data ? nodes.idAt(data->destination.asV4()) : client::Node()},
                            {"uid", data ? frame->GetPacket()->GetUid() : client::Value()}});
  }

 private:
  /// The frame's IP header, unless it carries something else or a one-hop protocol's message.
  std::optional<IpHeader> routedDatagram(const ns3::Packet& payload) const {
    constexpr std::uint64_t kIpOverLlc = 0xAAAA'0300'0000'0800;
    std::array<std::uint8_t, 76> start{};  // LLC, the longest IP header, and UDP's
    ByteReader bytes(start.data(), payload.CopyData(start.data(), start.size()));
    if (bytes.u64() != kIpOverLlc) return std::nullopt;
    const auto packet = readIpPacket(bytes);
    return packet && !context_.isOneHop(*packet) ? std::optional(packet->header) : std::nullopt;
  }

  TapContext& context_;
  std::uint32_t node_;
};

}  // namespace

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
