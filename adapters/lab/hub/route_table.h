#pragma once

#include <map>
#include <vector>

#include "lab/hub/roster.h"
#include "lab/hub/timeline.h"
#include "lab/nodes/node_network.h"

namespace termos::lab {

/// One node's table `route`, kept in step with its kernel's main routing table.
///
/// It reads the whole table after any news, and publishes the difference. Following the news itself would need the
/// kernel's rules for replacing routes, and would go wrong when news is lost or never sent.
class RouteTable {
 public:
  RouteTable(Number owner, IpAddress::Version version, const Roster& roster, Timeline& timeline)
      : owner_(owner), version_(version), roster_(roster), timeline_(timeline) {}

  void refresh(const NodeNetwork& network);

 private:
  using NextHops = std::vector<IpAddress>;  ///< An empty address means that the destination is on the link.

  std::map<IpPrefix, NextHops> readKernel(const NodeNetwork& network) const;
  Value keyOf(const IpPrefix& prefix);
  Value nodeOrText(const IpAddress& address);
  void put(const IpPrefix& prefix, const NextHops& hops);

  Number owner_;
  IpAddress::Version version_;
  const Roster& roster_;
  Timeline& timeline_;
  std::map<IpPrefix, NextHops> routes_;
};

}  // namespace termos::lab
