#include "traces/sumo/parking.h"

#include <cmath>
#include <numbers>

namespace termos {
namespace {

/// SUMO takes a stop as reached at this speed, in m/s.
constexpr double kStandingSpeed = 0.1;
/// In metres: less than a lane's width, and more than a standing vehicle edges sideways in a step.
constexpr double kLeastJump = 2;

bool jumpsAside(const ParkingDetector::Sighting& from, const ParkingDetector::Sighting& to) {
  const double east = to.position.x - from.position.x;
  const double north = to.position.y - from.position.y;
  const double driven = to.alongLane - from.alongLane;
  if (east * east + north * north - driven * driven < kLeastJump * kLeastJump) return false;
  if (driven < kLeastJump || !from.heading) return true;
  // A lane may be drawn longer than it is, which adds up when steps are far apart. That moves nobody sideways.
  const double heading = *from.heading * std::numbers::pi / 180;
  return std::abs(east * std::cos(heading) - north * std::sin(heading)) >= kLeastJump;
}

}  // namespace

std::optional<bool> ParkingDetector::see(std::string_view lane, const Sighting& now, bool traceBeginsMidRun) {
  const bool stands = now.speed <= kStandingSpeed;
  if (!last_) {
    if (!stands || !traceBeginsMidRun) parked_ = false;
  } else if (now.position.x != last_->position.x || now.position.y != last_->position.y) {
    const bool jumped = stands && lane == lane_ && jumpsAside(*last_, now);
    if (parked_) {
      parked_ = jumped && !*parked_;
    } else if (!jumped) {  // a jump may have been into a space, or out of one
      parked_ = false;
    }
  }
  lane_ = lane;
  last_ = now;
  return parked_;
}

}  // namespace termos
