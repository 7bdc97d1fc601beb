#pragma once

#include <termos/sumo.h>

#include <cmath>
#include <exception>
#include <iostream>

namespace termos {

/// What libsumo and libtraci do alike. `Simulation` is the class of that name in either.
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
