#pragma once

#include <termos/route.h>

namespace termos {

/// Reads the table of the node's AODV, OLSR or DSDV. Empty if it runs none of them.
RouteReader stockRouteReader(const ns3::Ptr<ns3::Node>& node);

/// The same for RIPng, whose routes lead to networks and not to nodes.
RouteReader ripngRouteReader(const ns3::Ptr<ns3::Node>& node);

}  // namespace termos
