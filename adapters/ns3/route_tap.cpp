#include <ns3/ipv4-header.h>
#include <ns3/ipv4.h>
#include <ns3/packet.h>
#include <ns3/simulator.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "stock_routes.h"
#include "tap.h"

namespace termos {
namespace {

constexpr std::string_view kRouteTable = "route";
constexpr std::uint16_t kHostPrefix = 32;

auto targetOf(const Route& route) { return std::pair(route.destination.Get(), route.prefixLength); }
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
  RouteTap(TapContext& context, const ns3::Ptr<ns3::Node>& node, const ns3::Ptr<ns3::Ipv4>& ip)
      : context_(context), node_(node), stockReader_(stockRouteReader(node)) {
    for (const char* trace : {"SendOutgoing", "LocalDeliver"})
      ip->TraceConnectWithoutContext(trace, ns3::MakeCallback(&RouteTap::compareSoon, this));
  }

  void sample() override {
    if (!reader() || !context_.publishes(node_->GetId())) return;
    const std::uint32_t life = context_.nodes[node_->GetId()].life;
    if (std::exchange(life_, life) != life) begin();
    std::vector<Route> routes = reader()(node_);
    if (!std::is_sorted(routes.begin(), routes.end(), targetsBefore))
      std::stable_sort(routes.begin(), routes.end(), targetsBefore);
    routes.erase(std::unique(routes.begin(), routes.end(), sameTarget), routes.end());
    publishChanges(routes);
    published_ = std::move(routes);
  }

 private:
  const RouteReader& reader() const { return context_.ownRoutes ? context_.ownRoutes : stockReader_; }

  /// The traces fire before the protocol acts on the datagram.
  // NOLINTNEXTLINE(performance-unnecessary-value-param): the trace sources fix the signature.
  void compareSoon(const ns3::Ipv4Header& /*header*/, ns3::Ptr<const ns3::Packet> /*payload*/,
                   std::uint32_t /*interface*/) {
    if (!reader() || std::exchange(due_, true)) return;
    ns3::Simulator::ScheduleNow([this] {
      due_ = false;
      sample();
    });
  }

  /// A node that has been away has lost its tables and attributes in the monitor.
  void begin() {
    published_.clear();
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
    if (!route.next.IsAny()) {
      next = context_.nodes.idAt(route.next.Get());
    } else if (route.prefixLength == kHostPrefix) {
      next = context_.nodes.idAt(route.destination.Get());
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
    const std::uint32_t address = route.destination.Get();
    if (route.prefixLength == kHostPrefix && context_.nodes.isFirstAddress(address))
      return context_.nodes.idAt(address);
    prefix_ = IpPrefix{IpAddress::v4(address), route.prefixLength}.text();
    return prefix_;
  }

  TapContext& context_;
  ns3::Ptr<ns3::Node> node_;
  RouteReader stockReader_;
  std::vector<Route> published_;  ///< In the order of their targets.
  std::optional<std::uint32_t> life_;
  std::string prefix_;  ///< The text of the last key.
  bool due_ = false;
};

}  // namespace

std::unique_ptr<Tap> tapRoutes(TapContext& context, const ns3::Ptr<ns3::Node>& node) {
  const auto ip = node->GetObject<ns3::Ipv4>();
  return ip && context.wantsRoutes ? std::make_unique<RouteTap>(context, node, ip) : nullptr;
}

}  // namespace termos
