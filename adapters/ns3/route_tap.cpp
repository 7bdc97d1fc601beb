#include <ns3/packet.h>
#include <ns3/simulator.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "ip_versions.h"
#include "stock_routes.h"
#include "tap.h"

namespace termos {
namespace {

constexpr std::string_view kRouteTable = "route";

IpPrefix targetOf(const Route& route) {
  return {route.destination, route.prefixLength.value_or(route.destination.bits())};
}
bool targetsBefore(const Route& one, const Route& other) { return targetOf(one) < targetOf(other); }
bool sameTarget(const Route& one, const Route& other) { return targetOf(one) == targetOf(other); }

/// A hop count is shown as 2, not as 2.0.
client::Value metricOf(const Route& route) {
  if (!route.metric) return {};
  const auto whole = std::llround(*route.metric);
  return static_cast<double>(whole) == *route.metric ? client::Value(whole) : client::Value(*route.metric);
}

/// Publishes the changes of a node's table `route`. No protocol announces them, so the table is compared with what was
/// published: after each datagram that the node takes in or originates, and in each position period for its timers.
class RouteTap final : public Tap {
 public:
  RouteTap(TapContext& context, const ns3::Ptr<ns3::Node>& node)
      : context_(context), node_(node), stockReader_(stockRouteReader(node)), ripngReader_(ripngRouteReader(node)) {
    listen<ns3::Ipv4, ns3::Ipv4Header>();
    listen<ns3::Ipv6, ns3::Ipv6Header>();
  }

  void sample() override {
    if (!hasReader() || !context_.publishes(node_->GetId())) return;
    const std::uint32_t life = context_.nodes[node_->GetId()].life;
    if (std::exchange(life_, life) != life) begin();
    std::vector<Route> routes = read();
    if (!std::is_sorted(routes.begin(), routes.end(), targetsBefore))
      std::stable_sort(routes.begin(), routes.end(), targetsBefore);
    routes.erase(std::unique(routes.begin(), routes.end(), sameTarget), routes.end());
    publishChanges(routes);
    published_ = std::move(routes);
  }

 private:
  template <typename Ip, typename Header>
  void listen() {
    const auto ip = node_->GetObject<Ip>();
    if (!ip) return;
    for (const char* trace : {"SendOutgoing", "LocalDeliver"})
      ip->TraceConnectWithoutContext(trace, ns3::MakeCallback(&RouteTap::compareSoon<Header>, this));
  }

  bool hasReader() const { return context_.ownRoutes || stockReader_ || ripngReader_; }

  std::vector<Route> read() const {
    if (context_.ownRoutes) return context_.ownRoutes(node_);
    std::vector<Route> routes = stockReader_ ? stockReader_(node_) : std::vector<Route>();
    if (ripngReader_) {
      for (const Route& route : ripngReader_(node_)) routes.push_back(route);
    }
    return routes;
  }

  /// The traces fire before the protocol acts on the datagram.
  template <typename Header>
  // NOLINTNEXTLINE(performance-unnecessary-value-param): the trace sources fix the signature.
  void compareSoon(const Header& /*header*/, ns3::Ptr<const ns3::Packet> /*payload*/, std::uint32_t /*interface*/) {
    if (!hasReader() || std::exchange(due_, true)) return;
    ns3::Simulator::ScheduleNow([this] {
      due_ = false;
      sample();
    });
  }

  /// A node that has been away has lost its tables and attributes in the monitor.
  void begin() {
    published_.clear();
    // A router is expected to have a row for each other router, which RIPng has not.
    if (stockReader_) context_.client.node(simulatorTime(), context_.nodes.id(node_->GetId()), {{"router", true}});
  }

  void publishChanges(const std::vector<Route>& routes) {
    auto old = published_.begin();
    for (const Route& route : routes) {
      for (; old != published_.end() && targetsBefore(*old, route); ++old) erase(*old);
      const bool known = old != published_.end() && sameTarget(*old, route);
      if (!known || old->next != route.next || old->metric != route.metric || old->seq != route.seq) put(route);
      if (known) ++old;
    }
    for (; old != published_.end(); ++old) erase(*old);
  }

  void put(const Route& route) {
    client::Node next;
    if (!route.next.isUnspecified()) {
      next = context_.nodes.idAt(route.next);
    } else if (targetOf(route).isHost()) {
      next = context_.nodes.idAt(route.destination);
    }
    context_.client.put(
        simulatorTime(), context_.nodes.id(node_->GetId()), kRouteTable, keyOf(route),
        {{"next", next}, {"metric", metricOf(route)}, {"seq", route.seq ? *route.seq : client::Value()}});
  }

  void erase(const Route& route) {
    context_.client.erase(simulatorTime(), context_.nodes.id(node_->GetId()), kRouteTable, keyOf(route));
  }

  /// The routes to a node's several addresses may differ, so its id stands for the first address alone.
  client::Value keyOf(const Route& route) {
    const IpPrefix target = targetOf(route);
    if (target.isHost() && context_.nodes.isFirstAddress(target.address)) return context_.nodes.idAt(target.address);
    prefix_ = target.text();
    return prefix_;
  }

  TapContext& context_;
  ns3::Ptr<ns3::Node> node_;
  RouteReader stockReader_;
  RouteReader ripngReader_;
  std::vector<Route> published_;  ///< In the order of their targets.
  std::optional<std::uint32_t> life_;
  std::string prefix_;  ///< The text of the last key.
  bool due_ = false;
};

}  // namespace

std::unique_ptr<Tap> tapRoutes(TapContext& context, const ns3::Ptr<ns3::Node>& node) {
  const bool hasIp = node->GetObject<ns3::Ipv4>() || node->GetObject<ns3::Ipv6>();
  return hasIp && context.wantsRoutes ? std::make_unique<RouteTap>(context, node) : nullptr;
}

}  // namespace termos
