#pragma once

#include <string>

#include "way.h"

namespace termos::sumo {

/// A vehicle on a lane, as far as it matters to those around it. Lengths are in metres.
struct Vehicle {
  std::string id;    ///< In SUMO.
  std::string node;  ///< Its id in events.
  Way way;
  double position = 0;  ///< Of its front, from the start of its lane.
  double lateral = 0;   ///< Of its middle, from the middle of its lane.
  double length = 0;
  double width = 0;
  double speed = 0;
  double acceleration = 0;

  /// From its front to the start of a lane of its way; negative once it is past that.
  double distanceTo(const Way::Stretch& stretch) const { return stretch.start - position; }
};

}  // namespace termos::sumo
