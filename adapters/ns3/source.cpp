#include <termos/ns3.h>

#include <ns3/boolean.h>
#include <ns3/global-value.h>
#include <ns3/map-scheduler.h>
#include <ns3/node-list.h>
#include <ns3/simulator.h>

#include <array>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <utility>

#include "range_links.h"
#include "tap.h"

namespace termos {
namespace {

constexpr std::array kTapMakers{tapMobility, tapIpv4, tapIpv6, tapWifi, tapOlsr, tapRoutes, tapDeliveries};

// Any simulation that parses ns-3's command line has these switches.
ns3::GlobalValue routesSwitch("TermosRoutes", "Whether termos is given the routing tables", ns3::BooleanValue(true),
                              ns3::MakeBooleanChecker());
ns3::GlobalValue deliveriesSwitch("TermosDeliveries", "Whether termos is given offer, deliver and drop",
                                  ns3::BooleanValue(true), ns3::MakeBooleanChecker());

bool isOn(const ns3::GlobalValue& setting) {
  ns3::BooleanValue value;
  setting.GetValue(value);
  return value.Get();
}

/// Where the process's previous simulation was published, until the next has been noticed.
std::string previousEndpoint;

void explainFurtherSimulation(std::string_view consequence) {
  std::cerr << "termos: this process has begun a further ns-3 simulation, but a monitor checks only one. "
            << consequence
            << " Run each simulation in a process of its own, as `termos campaign` does for many seeds.\n";
}

/// ns-3's default scheduler, which also notices a further simulation that never calls attachNs3(). Nothing else that
/// the helper could leave behind survives Simulator::Destroy().
class NoticingScheduler final : public ns3::MapScheduler {
 public:
  static void becomeDefault() {
    static const ns3::TypeId id =
        ns3::TypeId("termos::NoticingScheduler").SetParent<ns3::MapScheduler>().AddConstructor<NoticingScheduler>();
    ns3::TypeIdValue chosen;
    ns3::GlobalValue::GetValueByName("SchedulerType", chosen);
    if (chosen.Get() == ns3::MapScheduler::GetTypeId()) ns3::GlobalValue::Bind("SchedulerType", ns3::TypeIdValue(id));
  }

  Event RemoveNext() override {
    if (!std::exchange(begun_, true) && !std::exchange(previousEndpoint, {}).empty()) {
      explainFurtherSimulation("This one is not checked.");
    }
    return MapScheduler::RemoveNext();
  }

 private:
  bool begun_ = false;
};

}  // namespace

class Ns3Source::Taps {
 public:
  void attach(const Ns3Options& options) {
    if (attached_) throw std::logic_error("termos::attachNs3 was called twice for one simulation");
    if (options.positionPeriod.count() <= 0) throw std::invalid_argument("the position period must be above 0");
    attached_ = true;
    const auto source = client::Options::fromEnvironment(options.name, options.siblings);
    endpoint_ = source.endpoint;
    if (std::exchange(previousEndpoint, {}) == endpoint_ && !endpoint_.empty()) {
      explainFurtherSimulation("Unless a new monitor listens at " + endpoint_ + ", this one will be refused.");
    }
    context.client = Client(source);
    if (!context.client) return;
    period_ = options.positionPeriod;
    context.wantsRoutes = options.routes && isOn(routesSwitch);
    context.wantsDeliveries = options.deliveries && isOn(deliveriesSwitch);
    tapNodes();  // now, for packets that are already scheduled for time 0
    ns3::Simulator::ScheduleNow(&Taps::sample, this, true);
  }

  void end() {
    // Simulator::Stop() may have cut the last instant short, so a deadline that falls on it must not fire. For a
    // file with `on` rules, the monitor goes 1 ns further than it is told.
    const client::Time reached = simulatorTime() - client::Time(2);
    if (reached.count() >= 0) context.client.promise(reached);
    context.client.end();
    previousEndpoint = endpoint_;
    if (!endpoint_.empty()) NoticingScheduler::becomeDefault();
  }

  TapContext context;
  std::optional<RangeLinks> rangeLinks;

 private:
  void tapNodes() {
    taps_.resize(ns3::NodeList::GetNNodes());
    for (std::uint32_t node = 0; node < taps_.size(); ++node) {
      for (std::size_t kind = 0; kind < kTapMakers.size(); ++kind) {
        std::unique_ptr<Tap>& tap = taps_[node][kind];
        if (!tap) tap = kTapMakers[kind](context, ns3::NodeList::GetNode(node));
      }
    }
  }

  void sample(bool first) {
    if (first || taps_.size() != ns3::NodeList::GetNNodes()) tapNodes();
    context.nodes.allowSearch();
    for (const auto& ofNode : taps_) {
      for (const auto& tap : ofNode) {
        if (tap) tap->sample();
      }
    }
    if (rangeLinks) rangeLinks->sample(context, taps_.size());
    context.client.tick(simulatorTime());
    // A simulation without a stop time ends when nothing else is scheduled.
    if (context.client && !ns3::Simulator::IsFinished()) {
      ns3::Simulator::Schedule(ns3::NanoSeconds(period_.count()), &Taps::sample, this, false);
    }
  }

  bool attached_ = false;
  std::string endpoint_;
  client::Time period_{};
  std::vector<std::array<std::unique_ptr<Tap>, kTapMakers.size()>> taps_;  // by node
};

Ns3Source::Ns3Source() : taps_(std::make_unique<Taps>()) {}
Ns3Source::~Ns3Source() = default;

Ns3Source::operator bool() const { return static_cast<bool>(taps_->context.client); }

void Ns3Source::decodeUdp(std::uint16_t port, Reach reach, Decoder decoder) {
  taps_->context.decoders.set(port, reach, std::move(decoder));
}

void Ns3Source::readRoutes(RouteReader reader) { taps_->context.ownRoutes = std::move(reader); }

void Ns3Source::linkWithin(double metres) {
  if (!(metres >= 0)) throw std::invalid_argument("the range of links must not be below 0");
  if (taps_->rangeLinks) throw std::logic_error("linkWithin was called twice for one simulation");
  taps_->rangeLinks.emplace(metres);
}

void Ns3Source::action(const NodePtr& node, std::string_view name, client::Fields fields) {
  if (taps_->context.publishes(node->GetId())) taps_->context.client.action(simulatorTime(), id(node), name, fields);
}

void Ns3Source::attributes(const NodePtr& node, client::Fields attributes) {
  if (taps_->context.publishes(node->GetId())) taps_->context.client.node(simulatorTime(), id(node), attributes);
}

void Ns3Source::put(const NodePtr& node, std::string_view table, client::Value key, client::Fields fields) {
  if (taps_->context.publishes(node->GetId())) taps_->context.client.put(simulatorTime(), id(node), table, key, fields);
}

void Ns3Source::erase(const NodePtr& node, std::string_view table, client::Value key) {
  if (taps_->context.publishes(node->GetId())) taps_->context.client.erase(simulatorTime(), id(node), table, key);
}

void Ns3Source::link(const NodePtr& node, const NodePtr& peer, std::string_view label) {
  if (taps_->context.publishes(node->GetId()) && taps_->context.publishes(peer->GetId()))
    taps_->context.client.link(simulatorTime(), id(node), id(peer), label);
}

void Ns3Source::unlink(const NodePtr& node, const NodePtr& peer) {
  if (taps_->context.client) taps_->context.client.unlink(simulatorTime(), id(node), id(peer));
}

void Ns3Source::send(const NodePtr& node, std::string_view name, client::Value id, client::Node nextHop,
                     client::Fields fields) {
  if (!taps_->context.publishes(node->GetId())) return;
  taps_->context.client.send(simulatorTime(), this->id(node), name, id, nextHop, fields);
}

void Ns3Source::receive(const NodePtr& node, std::string_view name, client::Value id, client::Node lastHop,
                        client::Fields fields) {
  if (!taps_->context.publishes(node->GetId())) return;
  taps_->context.client.receive(simulatorTime(), this->id(node), name, id, lastHop, fields);
}

client::Node Ns3Source::id(const NodePtr& node) { return taps_->context.nodes.id(node->GetId()); }

void Ns3Source::rename(const NodePtr& node, std::string id) {
  taps_->context.nodes[node->GetId()].name = std::move(id);
}

void Ns3Source::hide(const NodePtr& node) { taps_->context.nodes[node->GetId()].hidden = true; }

void Ns3Source::share(const NodePtr& node, std::string id) {
  NodeDirectory::Entry& entry = taps_->context.nodes[node->GetId()];
  entry.name = std::move(id);
  if (std::exchange(entry.hidden, false)) ++entry.life;
  entry.ownsPosition = false;
}

void Ns3Source::abandon(std::string_view why) noexcept { taps_->context.client.abandon(why); }

void Ns3Source::end() {
  taps_->end();
  taps_ = std::make_unique<Taps>();
}

Ns3Source& ns3Source() {
  static Ns3Source source;
  return source;
}

Ns3Source& attachNs3(const Ns3Options& options) {
  Ns3Source& source = ns3Source();
  source.taps_->attach(options);
  // Destroy events run in the order of their scheduling. The one that disposes of the nodes goes first, so that no
  // node outlives its taps.
  ns3::NodeList::GetNNodes();
  ns3::Simulator::ScheduleDestroy(&Ns3Source::end, &source);
  return source;
}

}  // namespace termos
