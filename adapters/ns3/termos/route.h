#pragma once

#include <ns3/ipv4-address.h>
#include <ns3/node.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace termos {

/// A route that a node would use now.
struct Route {
  ns3::Ipv4Address destination;
  ns3::Ipv4Address next;  ///< 0.0.0.0 if the destination is reached directly.
  std::optional<double> metric{};
  std::optional<std::uint32_t> seq{};  ///< The destination's sequence number.
  std::uint16_t prefixLength = 32;     ///< Less for a route to a network.
};

/// Gives a node's routes in any order. Of several to one destination, the first counts. It must change nothing.
using RouteReader = std::function<std::vector<Route>(const ns3::Ptr<ns3::Node>&)>;

}  // namespace termos
