#include <libsumo/Lane.h>
#include <libsumo/Person.h>
#include <libsumo/Simulation.h>
#include <libsumo/TrafficLight.h>
#include <libsumo/Vehicle.h>

#include <cstdlib>
#include <iostream>
#include <type_traits>

#include "either_library.h"
#include "library_queries.h"

namespace termos {
namespace {

template <typename Domain>
void readAll(Traveller::Kind kind, std::vector<Traveller>& travellers) {
  const std::vector<std::string> ids = Domain::getIDList();
  travellers.reserve(travellers.size() + ids.size());
  for (const std::string& id : ids) {
    const libsumo::TraCIPosition at = Domain::getPosition3D(id);
    travellers.push_back({kind,
                          id,
                          {at.x, at.y, at.z},
                          Domain::getSpeed(id),
                          Domain::getAngle(id),
                          Domain::getTypeID(id),
                          Domain::getLaneID(id),
                          Domain::getLanePosition(id),
                          Domain::getLength(id)});
    Traveller& traveller = travellers.back();
    if constexpr (std::is_same_v<Domain, libsumo::Vehicle>) traveller.acceleration = Domain::getAcceleration(id);
    traveller.slope = Domain::getSlope(id);
    interpret(traveller, [&] { return Domain::getRoadID(id); });
  }
}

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
    readAll<libsumo::Vehicle>(Traveller::Kind::Vehicle, travellers);
    readAll<libsumo::Person>(Traveller::Kind::Person, travellers);
    return travellers;
  }

  sumo::Queries* queries() override { return &queries_; }

 private:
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
