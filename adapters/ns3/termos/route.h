#pragma once

#include <termos/ns3_address.h>

#include <ns3/node.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace termos {

/// A route of IPv4 or IPv6 that a node would use now.
struct Route {
  Ns3Address destination;
  Ns3Address next;  ///< 0.0.0.0 or :: if the destination is reached directly.
  std::optional<double> metric{};
  std::optional<std::uint32_t> seq{};      ///< The destination's sequence number.
  std::optional<unsigned> prefixLength{};  ///< For a route to a network.
};

/// Gives a node's routes in any order. Of several to one destination, the first counts. It must change nothing.
using RouteReader = std::function<std::vector<Route>(const ns3::Ptr<ns3::Node>&)>;

}  // namespace termos
