#pragma once

// What is the same with libsumo, which runs SUMO in this process, and with libtraci, which joins one.

#include <libsumo/TraCIConstants.h>
#include <termos/sumo.h>

#include <cmath>
#include <exception>
#include <iostream>

namespace termos {

/// SUMO answers every question, with a stand-in where there is no answer. This takes those out. `edgeOf` is called only
/// where FCD shows an edge.
template <typename EdgeOf>
void interpret(Traveller& traveller, const EdgeOf& edgeOf) {
  const bool offTheRoad = traveller.lanePosition == libsumo::INVALID_DOUBLE_VALUE;
  if (offTheRoad) traveller.lanePosition = std::numeric_limits<double>::quiet_NaN();
  if (traveller.kind == Traveller::Kind::Vehicle && (offTheRoad || !traveller.lane.empty())) {
    traveller.parked = offTheRoad;
  } else {  // a person, or --mesosim
    traveller.acceleration.reset();
    traveller.edge = edgeOf();
  }
}

/// `Simulation` is the class of that name in either library.
template <typename Simulation>
class SumoClock : public Sumo {
 public:
  ~SumoClock() override {
    try {
      Simulation::close();
    } catch (const std::exception& error) {
      std::cerr << "SUMO could not be closed: " << error.what() << '\n';
    }
  }

  client::Time nextTime() override {
    return std::chrono::milliseconds(std::llround(Simulation::getTime() * 1000));  // SUMO's own resolution
  }

  bool finished() override {
    const double end = Simulation::getEndTime();
    return end >= 0 ? Simulation::getTime() >= end : Simulation::getMinExpectedNumber() == 0;
  }
};

}  // namespace termos
