#pragma once

// The queries that are asked in the same way of libsumo and of libtraci. Include one of those first.

#include <algorithm>

#include "queries.h"

namespace termos::sumo {

/// The parameters are the classes of those names in either library.
template <typename Simulation, typename Vehicle, typename Lane, typename TrafficLight>
class LibraryQueries : public Queries {
 public:
  std::string option(const std::string& name) override { return Simulation::getOption(name); }
  double stepLength() override { return Simulation::getDeltaT(); }

  bool hasJunctionLanes() override {
    const std::vector<std::string> lanes = Lane::getIDList();
    return std::any_of(lanes.begin(), lanes.end(), [](const std::string& id) { return id.front() == ':'; });
  }

  std::vector<ControlledLink> controlledLinks() override {
    std::vector<ControlledLink> all;
    for (const std::string& signal : TrafficLight::getIDList()) {
      int index = 0;
      for (const auto& links : TrafficLight::getControlledLinks(signal)) {
        for (const auto& link : links) all.push_back({link.fromLane, link.toLane, signal, index});
        ++index;
      }
    }
    return all;
  }

  double laneLength(const std::string& lane) override { return Lane::getLength(lane); }

  std::vector<client::Position> laneShape(const std::string& lane) override {
    std::vector<client::Position> points;
    for (const auto& point : Lane::getShape(lane).value) points.push_back({point.x, point.y});
    return points;
  }

  std::vector<LinkIds> links(const std::string& lane) override {
    std::vector<LinkIds> all;
    for (const auto& link : Lane::getLinks(lane)) all.push_back({link.approachedLane, link.approachedInternal});
    return all;
  }

  double width(const std::string& vehicle) override { return Vehicle::getWidth(vehicle); }
  std::string edge(const std::string& vehicle) override { return Vehicle::getRoadID(vehicle); }
  std::string destination(const std::string& vehicle) override { return Vehicle::getRoute(vehicle).back(); }

  std::vector<std::string> continuation(const std::string& vehicle, const std::string& lane) override {
    for (auto& choice : Vehicle::getBestLanes(vehicle)) {
      if (choice.laneID == lane) return std::move(choice.continuationLanes);
    }
    return {};
  }

  std::optional<NextSignal> nextSignal(const std::string& vehicle) override {
    const auto signals = Vehicle::getNextTLS(vehicle);
    if (signals.empty()) return {};
    return NextSignal{signals.front().id, signals.front().tlIndex, signals.front().dist};
  }

  std::string stoppingPlace(const std::string& vehicle) override {
    const auto stops = Vehicle::getStops(vehicle, 1);
    return stops.empty() ? "" : stops.front().stoppingPlaceID;
  }

  std::vector<std::string> arrived() override { return Simulation::getArrivedIDList(); }
  std::vector<std::string> startedStop() override { return Simulation::getStopStartingVehiclesIDList(); }
  std::vector<std::string> startedTeleport() override { return Simulation::getStartingTeleportIDList(); }

  std::vector<Collision> collisions() override {
    std::vector<Collision> all;
    for (const auto& one : Simulation::getCollisions()) {
      all.push_back({one.collider, one.victim, {{one.type, one.lane, one.pos, one.colliderSpeed, one.victimSpeed}}});
    }
    return all;
  }
};

}  // namespace termos::sumo
