#include "lab/hub/route_table.h"

#include <sys/socket.h>

#include <algorithm>
#include <array>

#include "lab/nodes/netlink.h"

namespace termos::lab {
namespace {

struct KernelRoute {
  IpAddress destination;
  std::uint32_t priority = 0;  ///< The lowest wins.
  std::vector<IpAddress> nextHops;
};

IpAddress addressIn(const rtattr& attribute, std::size_t skipped = 0) {
  ByteReader bytes(static_cast<const std::uint8_t*>(RTA_DATA(&attribute)), RTA_PAYLOAD(&attribute));
  bytes.skip(skipped);
  return IpAddress::read(bytes, bytes.left() == 4 ? IpAddress::Version::V4 : IpAddress::Version::V6);
}

/// The attributes of a route, or of one of its several next hops, whose interface is then given.
void readAttributes(const rtattr* attribute, long size, int interface, int meshInterface, KernelRoute& route) {
  IpAddress gateway;
  for (; RTA_OK(attribute, size); attribute = RTA_NEXT(attribute, size)) {
    const void* data = RTA_DATA(attribute);
    if (attribute->rta_type == RTA_DST) route.destination = addressIn(*attribute);
    if (attribute->rta_type == RTA_PRIORITY) route.priority = *static_cast<const std::uint32_t*>(data);
    if (attribute->rta_type == RTA_OIF) interface = *static_cast<const int*>(data);
    if (attribute->rta_type == RTA_GATEWAY) gateway = addressIn(*attribute);
    if (attribute->rta_type == RTA_VIA) gateway = addressIn(*attribute, sizeof(rtvia));  // of the other IP version
    if (attribute->rta_type != RTA_MULTIPATH) continue;
    long left = static_cast<long>(RTA_PAYLOAD(attribute));
    for (const auto* hop = static_cast<const rtnexthop*>(data); left > 0 && RTNH_OK(hop, left); hop = RTNH_NEXT(hop)) {
      readAttributes(RTNH_DATA(hop), hop->rtnh_len - long{sizeof *hop}, hop->rtnh_ifindex, meshInterface, route);
      left -= RTNH_ALIGN(hop->rtnh_len);
    }
  }
  if (interface == meshInterface) route.nextHops.push_back(gateway);
}

}  // namespace

std::map<IpPrefix, RouteTable::NextHops> RouteTable::readKernel(const NodeNetwork& network) const {
  std::map<IpPrefix, KernelRoute> best;
  const auto take = [&](const nlmsghdr& message) {
    const auto* header = static_cast<const rtmsg*>(NLMSG_DATA(&message));
    if (header->rtm_table != RT_TABLE_MAIN || header->rtm_src_len != 0 || (header->rtm_flags & RTM_F_CLONED) != 0)
      return;
    KernelRoute route{version_ == IpAddress::Version::V4 ? IpAddress::v4(0) : IpAddress::v6({})};
    readAttributes(RTM_RTA(header), static_cast<long>(RTM_PAYLOAD(&message)), 0, network.interfaceIndex, route);
    if (header->rtm_type != RTN_UNICAST) route.nextHops.clear();  // An unreachable route hides any worse one.
    const auto [place, isNew] = best.try_emplace(IpPrefix::of(route.destination, header->rtm_dst_len), route);
    if (route.priority < place->second.priority) place->second = route;
  };
  must(NetlinkRequest(RTM_GETROUTE, NLM_F_DUMP, rtmsg{.rtm_family = familyOf(version_)}).ask(*network.netlink, take),
       "read a node's routes");

  std::map<IpPrefix, NextHops> usable;
  for (auto& [prefix, route] : best) {
    const bool isOwn = prefix.isHost() && numberIn(prefix.address) == owner_;
    if (route.nextHops.empty() || isOwn || prefix.address.isLinkLocal() || prefix.address.isMulticast()) continue;
    std::sort(route.nextHops.begin(), route.nextHops.end());
    usable.emplace(prefix, std::move(route.nextHops));
  }
  return usable;
}

void RouteTable::refresh(const NodeNetwork& network) {
  std::array<char, 1> news{};
  while (recv(*network.routeNews, news.data(), news.size(), MSG_DONTWAIT) >= 0 || errno == ENOBUFS) {
  }
  const std::map<IpPrefix, NextHops> before = std::exchange(routes_, readKernel(network));
  for (const auto& [prefix, hops] : before) {
    if (routes_.contains(prefix)) continue;
    Event erase{
        .kind = EventKind::Erase, .node = roster_.node(owner_), .name = timeline_.symbols().internName("route")};
    erase.id = keyOf(prefix);
    timeline_.add(erase);
  }
  for (const auto& [prefix, hops] : routes_) {
    if (!before.contains(prefix) || before.at(prefix) != hops) put(prefix, hops);
  }
}

Value RouteTable::keyOf(const IpPrefix& prefix) {
  const Value owner = prefix.isHost() ? roster_.id(numberIn(prefix.address)) : Value();
  return owner.isMissing() ? Value::text(timeline_.arena().copy(prefix.text())) : owner;
}

Value RouteTable::nodeOrText(const IpAddress& address) {
  const Value owner = roster_.id(numberIn(address));
  return owner.isMissing() ? Value::text(timeline_.arena().copy(address.text())) : owner;
}

void RouteTable::put(const IpPrefix& prefix, const NextHops& hops) {
  std::vector<Value> nexts;
  for (const IpAddress& hop : hops) {
    if (hop || prefix.isHost()) nexts.push_back(nodeOrText(hop ? hop : prefix.address));
  }
  const std::array<NamedValue, 2> fields = {{{"next", nexts.size() == 1 ? nexts.front() : Value()},
                                             {"next_hops", nexts.size() > 1 ? Value::set(nexts) : Value()}}};
  Event put{.kind = EventKind::Put,
            .node = roster_.node(owner_),
            .name = timeline_.symbols().internName("route"),
            .fields = timeline_.copy(fields)};
  put.id = keyOf(prefix);
  timeline_.add(put);
}

}  // namespace termos::lab
