#pragma once

#include "network.h"

namespace termos::examples {

/// Joins the nodes by point-to-point links, each in a subnet of its own: a binary tree, and a link from its last node
/// to its first. So most nodes have several interfaces, and a flood reaches some of them twice. The links are
/// published.
void installWires(const ns3::NodeContainer& nodes, Routing routing);

}  // namespace termos::examples
