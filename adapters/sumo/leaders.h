#pragma once

#include <unordered_map>
#include <vector>

#include "vehicle.h"

namespace termos::sumo {

struct Leader {
  const Vehicle* vehicle = nullptr;  ///< Null if there is none within kLookAhead.
  double gap = 0;                    ///< Metres from bumper to bumper.
};

/// Finds the next vehicle on a vehicle's way. SUMO's own getLeader() also names vehicles that merely cross that way,
/// with a gap that means something else, and costs a round trip over TraCI.
class Leaders {
 public:
  explicit Leaders(const std::vector<const Vehicle*>& vehicles);

  Leader of(const Vehicle& follower) const;

 private:
  /// A vehicle that has some part of it on a lane.
  struct Occupant {
    const Vehicle* vehicle = nullptr;
    double front = 0;                ///< From the lane's start, and perhaps beyond its end.
    const Lane* cameFrom = nullptr;  ///< The lane before, if that is known.
  };

  std::unordered_map<const Lane*, std::vector<Occupant>> occupants_;  ///< In the order of their fronts.
};

}  // namespace termos::sumo
