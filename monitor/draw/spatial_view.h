#pragma once

// Object diagrams: one for each place in the configuration sequence.

#include <string>

#include "language/scenario.h"

namespace termos {

std::string spatialSvg(const Scenario& scenario);
std::string spatialDot(const Scenario& scenario);
std::string spatialPlantUml(const Scenario& scenario);

}  // namespace termos
