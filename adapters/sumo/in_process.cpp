#include <libsumo/Lane.h>
#include <libsumo/Person.h>
#include <libsumo/Simulation.h>
#include <libsumo/TrafficLight.h>
#include <libsumo/Vehicle.h>

#include <cstdlib>
#include <iostream>
#include <type_traits>
#include <utility>

#include "either_library.h"
#include "library_queries.h"

namespace termos {
namespace {

/// Reads the vehicles or the persons. libsumo looks the id up anew for each question, which adds up to a third of the
/// simulation's own time. So what cannot have changed since the last step is not asked again.
template <typename Domain>
class Reader {
 public:
  void readAll(std::vector<Traveller>& travellers) {
    std::vector<std::string> ids = Domain::getIDList();
    travellers.reserve(travellers.size() + ids.size());
    std::swap(earlier_, latest_);
    latest_.clear();
    // SUMO lists the ids in order. Were it not to, travellers would only be taken for new.
    auto known = earlier_.begin();
    for (std::string& id : ids) {
      while (known != earlier_.end() && known->traveller.id < id) ++known;
      if (known != earlier_.end() && known->traveller.id == id) {
        latest_.push_back(std::move(*known++));
      } else {
        latest_.push_back({{kAreVehicles ? Traveller::Kind::Vehicle : Traveller::Kind::Person, std::move(id)}});
      }
      update(latest_.back());
      travellers.push_back(latest_.back().traveller);
    }
  }

 private:
  static constexpr bool kAreVehicles = std::is_same_v<Domain, libsumo::Vehicle>;

  struct Reading {
    Traveller traveller;
    bool settled = false;  ///< It is a vehicle that stood on a lane, just the same, in the last two steps.
  };

  static void update(Reading& reading) {
    Traveller& traveller = reading.traveller;
    const std::string& id = traveller.id;
    std::string type = Domain::getTypeID(id);
    // A length belongs to a type. One that was set for a single traveller has a type of its own, named "type@id".
    if (type != traveller.type || type.find('@') != std::string::npos) traveller.length = Domain::getLength(id);
    traveller.type = std::move(type);

    const libsumo::TraCIPosition at = Domain::getPosition3D(id);
    const client::Position before = std::exchange(traveller.position, {at.x, at.y, at.z});
    const double speedBefore = std::exchange(traveller.speed, Domain::getSpeed(id));
    const bool stands = traveller.speed == 0 && speedBefore == 0 && at.x == before.x && at.y == before.y;
    if (stands && reading.settled) return;

    const double angleBefore = std::exchange(traveller.angle, Domain::getAngle(id));
    const std::string laneBefore = std::exchange(traveller.lane, Domain::getLaneID(id));
    const bool keepsLane = !traveller.lane.empty() && traveller.lane == laneBefore;
    const bool staysLevel = keepsLane && at.z == before.z && traveller.slope == 0;
    if (!staysLevel) traveller.slope = Domain::getSlope(id);
    traveller.lanePosition = Domain::getLanePosition(id);
    if constexpr (kAreVehicles) traveller.acceleration = Domain::getAcceleration(id);
    traveller.edge.clear();
    traveller.parked.reset();
    interpret(traveller, [&] { return Domain::getRoadID(id); });
    reading.settled = stands && keepsLane && traveller.angle == angleBefore && traveller.acceleration == 0.0;
  }

  std::vector<Reading> earlier_;
  std::vector<Reading> latest_;
};

class InProcessQueries final
    : public sumo::LibraryQueries<libsumo::Simulation, libsumo::Vehicle, libsumo::Lane, libsumo::TrafficLight> {
 public:
  std::string routeId(const std::string& vehicle) override { return libsumo::Vehicle::getRouteID(vehicle); }
  double lateralPosition(const std::string& vehicle) override {
    return libsumo::Vehicle::getLateralLanePosition(vehicle);
  }
  int stopState(const std::string& vehicle) override { return libsumo::Vehicle::getStopState(vehicle); }
  double speedLimit(const std::string& lane) override { return libsumo::Lane::getMaxSpeed(lane); }
  std::string signalState(const std::string& signal) override {
    return libsumo::TrafficLight::getRedYellowGreenState(signal);
  }
};

class InProcessSumo final : public SumoClock<libsumo::Simulation> {
 public:
  std::vector<Traveller> step() override {
    libsumo::Simulation::step();
    std::vector<Traveller> travellers;
    vehicles_.readAll(travellers);
    persons_.readAll(travellers);
    return travellers;
  }

  sumo::Queries* queries() override { return &queries_; }

 private:
  Reader<libsumo::Vehicle> vehicles_;
  Reader<libsumo::Person> persons_;
  InProcessQueries queries_;
};

}  // namespace

std::unique_ptr<Sumo> startSumo(const std::vector<std::string>& arguments) {
  // Without it SUMO looks for its XML schemas on the web.
  setenv("SUMO_HOME", TERMOS_SUMO_HOME, 0);  // NOLINT(concurrency-mt-unsafe)

  // libsumo leaves std::cout printing two decimals.
  const auto flags = std::cout.flags();
  const auto precision = std::cout.precision();
  libsumo::Simulation::load(arguments);
  std::cout.flags(flags);
  std::cout.precision(precision);

  if (!libsumo::Simulation::isLoaded()) throw std::runtime_error("SUMO loaded no simulation");
  return std::make_unique<InProcessSumo>();
}

}  // namespace termos
