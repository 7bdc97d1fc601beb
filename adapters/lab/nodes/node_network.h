#pragma once

#include <cstdint>

#include "lab/addresses.h"
#include "lab/nodes/descriptor.h"

namespace termos::lab {

/// So many frames can wait at a tap for the hub. The kernel drops any more.
inline constexpr int kTapQueue = 4096;
/// The "discard" port.
inline constexpr std::uint16_t kProbePort = 9;

/// The lab's ways into a node's network namespace.
struct NodeNetwork {
  Descriptor tap;        ///< Reads the frames that the node sends, and writes those that it receives.
  Descriptor routeNews;  ///< Becomes readable when the routes may have changed.
  Descriptor netlink;    ///< For requests.
  Descriptor probes;     ///< A UDP socket at the node's address.
  int interfaceIndex = 0;
};

/// Makes a router of the calling process's new network namespace. Throws Error.
NodeNetwork buildNetwork(Number number, const IpAddress& address);

/// Sends a UDP datagram to the probe port. Gives 0 or the errno.
int sendProbe(int socket, const IpAddress& destination, std::string_view payload);

}  // namespace termos::lab
