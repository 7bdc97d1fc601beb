#include <libsumo/libtraci.h>

#include "either_library.h"
#include "library_queries.h"
#include "warn.h"

namespace termos {
namespace {

template <typename Result>
const Result& result(const libsumo::TraCIResults& results, int variable) {
  return dynamic_cast<const Result&>(*results.at(variable));
}

Traveller toTraveller(Traveller::Kind kind, const std::string& id, const libsumo::TraCIResults& results) {
  const auto number = [&](int variable) { return result<libsumo::TraCIDouble>(results, variable).value; };
  const auto text = [&](int variable) { return result<libsumo::TraCIString>(results, variable).value; };
  const auto& at = result<libsumo::TraCIPosition>(results, libsumo::VAR_POSITION3D);
  Traveller traveller{kind,
                      id,
                      {at.x, at.y, at.z},
                      number(libsumo::VAR_SPEED),
                      number(libsumo::VAR_ANGLE),
                      text(libsumo::VAR_TYPE),
                      text(libsumo::VAR_LANE_ID),
                      number(libsumo::VAR_LANEPOSITION),
                      number(libsumo::VAR_LENGTH)};
  if (kind == Traveller::Kind::Vehicle) traveller.acceleration = number(libsumo::VAR_ACCELERATION);
  traveller.slope = number(libsumo::VAR_SLOPE);
  interpret(traveller, [&] { return text(libsumo::VAR_ROAD_ID); });
  return traveller;
}

/// Subscriptions arrive with the answer to each step, where asking would cost a round trip for each value.
template <typename Domain>
void readSubscribed(Traveller::Kind kind, std::vector<Traveller>& travellers) {
  std::vector<int> variables{libsumo::VAR_POSITION3D, libsumo::VAR_SPEED,   libsumo::VAR_ANGLE,
                             libsumo::VAR_TYPE,       libsumo::VAR_LANE_ID, libsumo::VAR_LANEPOSITION,
                             libsumo::VAR_LENGTH,     libsumo::VAR_SLOPE,   libsumo::VAR_ROAD_ID};
  if (kind == Traveller::Kind::Vehicle) variables.push_back(libsumo::VAR_ACCELERATION);
  for (const std::string& id : Domain::getIDList()) {
    libsumo::TraCIResults results = Domain::getSubscriptionResults(id);
    if (results.empty()) {
      Domain::subscribe(id, variables);
      results = Domain::getSubscriptionResults(id);
    }
    travellers.push_back(toTraveller(kind, id, results));
  }
}

/// Subscribes to the variable when it is first asked for. SUMO adds it to the object's other subscriptions.
template <typename Domain, typename Result>
auto subscribed(const std::string& id, int variable) {
  libsumo::TraCIResults results = Domain::getSubscriptionResults(id);
  if (results.count(variable) == 0) {
    Domain::subscribe(id, {variable});
    results = Domain::getSubscriptionResults(id);
  }
  return result<Result>(results, variable).value;
}

class RemoteQueries final
    : public sumo::LibraryQueries<libtraci::Simulation, libtraci::Vehicle, libtraci::Lane, libtraci::TrafficLight> {
 public:
  std::string routeId(const std::string& vehicle) override {
    return subscribed<libtraci::Vehicle, libsumo::TraCIString>(vehicle, libsumo::VAR_ROUTE_ID);
  }
  double lateralPosition(const std::string& vehicle) override {
    return subscribed<libtraci::Vehicle, libsumo::TraCIDouble>(vehicle, libsumo::VAR_LANEPOSITION_LAT);
  }
  int stopState(const std::string& vehicle) override {
    return subscribed<libtraci::Vehicle, libsumo::TraCIInt>(vehicle, libsumo::VAR_STOPSTATE);
  }
  double speedLimit(const std::string& lane) override {
    return subscribed<libtraci::Lane, libsumo::TraCIDouble>(lane, libsumo::VAR_MAXSPEED);
  }
  std::string signalState(const std::string& signal) override {
    return subscribed<libtraci::TrafficLight, libsumo::TraCIString>(signal, libsumo::TL_RED_YELLOW_GREEN_STATE);
  }

  /// In SUMO 1.15 libtraci's getCollisions() is always empty. The list of colliding vehicles does work, and holds
  /// each collision's victim and then its collider, but nothing if the victim is a person.
  std::vector<sumo::Collision> collisions() override {
    std::vector<sumo::Collision> all = LibraryQueries::collisions();
    if (!all.empty()) return all;
    if (!warnedOfPersons_ && libtraci::Person::getIDCount() > 0) {
      warnedOfPersons_ = true;
      sumo::warn("over TraCI, SUMO 1.15 reports no collisions with persons. Let termos-sumo run the simulation itself");
    }
    const std::vector<std::string> ids = libtraci::Simulation::getCollidingVehiclesIDList();
    for (std::size_t i = 1; i < ids.size(); i += 2) all.push_back({ids[i], ids[i - 1]});
    return all;
  }

 private:
  bool warnedOfPersons_ = false;
};

class RemoteSumo final : public SumoClock<libtraci::Simulation> {
 public:
  std::vector<Traveller> step() override {
    libtraci::Simulation::step();
    std::vector<Traveller> travellers;
    readSubscribed<libtraci::Vehicle>(Traveller::Kind::Vehicle, travellers);
    readSubscribed<libtraci::Person>(Traveller::Kind::Person, travellers);
    return travellers;
  }

  sumo::Queries* queries() override { return &queries_; }

 private:
  RemoteQueries queries_;
};

}  // namespace

std::unique_ptr<Sumo> joinSumo(const std::string& host, int port, std::optional<int> order) {
  constexpr int kRetries = 10;  // a second apart
  try {
    libtraci::Simulation::init(port, kRetries, host);
  } catch (const std::exception& error) {
    throw std::runtime_error("no SUMO answers at " + host + ":" + std::to_string(port) + " (" + error.what() +
                             "). Start one with --remote-port " + std::to_string(port));
  }
  if (order) libtraci::Simulation::setOrder(*order);
  return std::make_unique<RemoteSumo>();
}

}  // namespace termos
