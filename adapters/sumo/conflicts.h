#pragma once

#include <string_view>
#include <vector>

#include "vehicle.h"

namespace termos::sumo {

/// A collision that is foreseen, if neither vehicle does anything about it.
struct Conflict {
  const Vehicle* vehicle = nullptr;  ///< The one that would run into the other.
  const Vehicle* foe = nullptr;
  std::string_view kind;
  double time = 0;      ///< To the collision, in seconds.
  double distance = 0;  ///< Metres from the vehicle's front to where the two ways meet.
};

/// Collisions that are further off than this many seconds are no conflicts.
inline constexpr double kHorizon = 10;

/// The conflicts where ways merge or cross, by the definitions of SUMO's SSM device.
std::vector<Conflict> conflictsAtJunctions(const std::vector<const Vehicle*>& vehicles, RoadMap& map);

}  // namespace termos::sumo
