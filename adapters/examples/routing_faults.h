#pragma once

#include <string>

#include "network.h"

namespace termos::examples {

/// Makes every node's AODV or OLSR misbehave in the named way, for the rule packs to catch. The nodes really act on
/// the changed packets; nothing here talks to the monitor. Throws on a name that the protocol doesn't have.
void plantRoutingFault(const ns3::NodeContainer& nodes, Routing routing, const std::string& name);

std::string routingFaultNames();

}  // namespace termos::examples
