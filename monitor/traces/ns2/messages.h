#pragma once

#include "core/symbols.h"
#include "traces/ns2/packet_line.h"

namespace termos {

/// Gives the event the name and the fields that the ns-3 adapter gives to such a packet.
void describeMessage(const PacketLine& packet, Event& event, Symbols& symbols, Arena& arena);

/// `txfail`, as in the ns-3 adapter: the link layer gave up on a neighbour.
void describeLinkFailure(const PacketLine& packet, Event& event, Symbols& symbols, Arena& arena);
void describeDrop(const PacketLine& packet, Event& event, Symbols& symbols, Arena& arena);

/// Whether a routing protocol sent it, rather than an application.
bool isRoutingPacket(const PacketLine& packet);

/// A route error whose list of destinations is longer than ns-2 prints.
bool isAbridged(const PacketLine& packet);

}  // namespace termos
