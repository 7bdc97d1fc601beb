#include <termos/platform.h>

#include <ns3/constant-position-mobility-model.h>
#include <ns3/ipv4.h>
#include <ns3/simulator.h>

#include <stdexcept>

namespace termos {
namespace {

using NodePtr = ns3::Ptr<ns3::Node>;

void place(const NodePtr& node, const client::Position& at) {
  node->GetObject<ns3::MobilityModel>()->SetPosition({at.x, at.y, at.z});
}

void setInterfaces(const NodePtr& node, bool up) {
  const auto ip = node->GetObject<ns3::Ipv4>();
  for (std::uint32_t interface = 1; ip && interface < ip->GetNInterfaces(); ++interface) {  // 0 is the loopback
    if (up) {
      ip->SetUp(interface);
    } else {
      ip->SetDown(interface);
    }
  }
}

/// A radio still acknowledges frames and empties its queue when IP is down, so the node also goes out of all range.
void silence(const NodePtr& node) {
  constexpr double kApart = 1e6;
  ns3Source().hide(node);
  setInterfaces(node, false);
  place(node, {0, 0, kApart * (node->GetId() + 1)});
}

}  // namespace

SumoPlatform::SumoPlatform(PlatformOptions options)
    : options_(std::move(options)),
      sumo_(startSumo(options_.sumoArguments)),
      client_("sumo", {"ns3"}),
      publisher_(*sumo_, client_, options_.speed, options_.publish) {
  for (std::uint32_t i = 0; i < options_.vehicles.GetN(); ++i) {
    const NodePtr node = options_.vehicles.Get(i);
    if (node->GetObject<ns3::MobilityModel>()) {
      throw std::runtime_error("node " + std::to_string(node->GetId()) +
                               " has a mobility model, but SUMO moves the vehicles: install none on their nodes");
    }
    node->AggregateObject(ns3::CreateObject<ns3::ConstantPositionMobilityModel>());
    silence(node);
  }
  attachNs3({"ns3", {"sumo"}});
}

void SumoPlatform::run() {
  try {
    scheduleStep();
    ns3::Simulator::Run();
    ns3::Simulator::Destroy();
    client_.end();
  } catch (const std::exception& error) {
    client_.abandon(error.what());
    ns3Source().abandon(error.what());
    throw;
  }
}

void SumoPlatform::scheduleStep() {
  const ns3::Time delay = ns3::NanoSeconds(sumo_->nextTime().count()) - ns3::Simulator::Now();
  if (sumo_->finished()) {
    ns3::Simulator::Stop(delay);
  } else {
    ns3::Simulator::Schedule(delay, &SumoPlatform::step, this);
  }
}

void SumoPlatform::step() {
  const SumoPublisher::Step step = publisher_.step();
  for (const std::string& id : step.left) remove(id);
  for (const Traveller& traveller : step.present) {
    if (traveller.kind == Traveller::Kind::Vehicle) move(traveller);
  }
  scheduleStep();
}

void SumoPlatform::move(const Traveller& traveller) {
  Vehicle& vehicle = vehicleFor(traveller.id);
  place(vehicle.node, traveller.position);
  if (!vehicle.onRoad) {
    vehicle.onRoad = true;
    ns3Source().share(vehicle.node, traveller.id);
    setInterfaces(vehicle.node, true);
    if (options_.onEnter) options_.onEnter(vehicle.node, traveller);
  }
  if (options_.onStep) options_.onStep(vehicle.node, traveller);
}

void SumoPlatform::remove(const std::string& id) {
  const auto found = vehicles_.find(id);
  if (found == vehicles_.end() || !found->second.onRoad) return;  // a person
  found->second.onRoad = false;
  silence(found->second.node);
  if (options_.onLeave) options_.onLeave(found->second.node);
}

SumoPlatform::Vehicle& SumoPlatform::vehicleFor(const std::string& id) {
  if (const auto found = vehicles_.find(id); found != vehicles_.end()) return found->second;
  const auto used = static_cast<std::uint32_t>(vehicles_.size());
  if (used == options_.vehicles.GetN()) {
    throw std::runtime_error("no ns-3 node is left for vehicle '" + id + "': all " + std::to_string(used) +
                             " have been used. Make one for each vehicle of the whole run");
  }
  return vehicles_[id] = {options_.vehicles.Get(used)};
}

}  // namespace termos
