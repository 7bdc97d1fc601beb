#pragma once

#include <ns3/node-container.h>

#include <cstdint>

#include "gmp/settings.h"

namespace termos::gmp {

/// What went over the air and came of it, at all nodes.
struct Totals {
  std::uint64_t datagramEvents = 0;  ///< Sends and receives.
  std::uint64_t views = 0;           ///< Installed.
  std::uint64_t messages = 0;        ///< From end to end.
  std::uint64_t late = 0;            ///< Messages that had not arrived within the delay bound.
};

/// Runs the protocol from time 0 on nodes that have a network and a mobility model, and are numbered from 0 to at most
/// 254. It draws from ns-3's random streams `firstStream` and up, one for each node.
void installMembership(const ns3::NodeContainer& nodes, const Settings& settings, std::int64_t firstStream,
                       Totals& totals);

}  // namespace termos::gmp
