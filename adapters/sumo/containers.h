#pragma once

#include <termos/sumo.h>

namespace termos {

/// As startSumo(), but its steps give SUMO's containers too.
std::unique_ptr<Sumo> startSumoWithContainers(std::vector<std::string> arguments);

}  // namespace termos
