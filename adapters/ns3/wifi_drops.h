#pragma once

#include <ns3/net-device.h>
#include <ns3/packet.h>

#include <functional>
#include <string_view>

namespace termos {

using DropHandler = std::function<void(const ns3::Packet&, std::string_view reason)>;

/// Calls `handler` for each frame that the device gives up, if it is one of Wi-Fi.
void onWifiDrop(const ns3::Ptr<ns3::NetDevice>& device, const DropHandler& handler);

}  // namespace termos
