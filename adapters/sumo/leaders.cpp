#include "leaders.h"

#include <algorithm>
#include <cmath>

namespace termos::sumo {
namespace {

/// With SUMO's sublane model, narrow vehicles pass each other within a lane.
bool inLine(const Vehicle& one, const Vehicle& other) {
  return std::abs(one.lateral - other.lateral) < (one.width + other.width) / 2;
}

}  // namespace

Leaders::Leaders(const std::vector<const Vehicle*>& vehicles) {
  for (const Vehicle* vehicle : vehicles) {
    const std::vector<Way::Stretch>& stretches = vehicle->way.stretches();
    for (std::size_t i = 0; i <= vehicle->way.here(); ++i) {
      const double front = -vehicle->distanceTo(stretches[i]);
      if (i < vehicle->way.here() && front - vehicle->length >= stretches[i].lane->length) continue;
      occupants_[stretches[i].lane].push_back({vehicle, front, i > 0 ? stretches[i - 1].lane : nullptr});
    }
  }
  for (auto& [lane, occupants] : occupants_) {
    std::stable_sort(occupants.begin(), occupants.end(),
                     [](const auto& a, const auto& b) { return a.front < b.front; });
  }
}

Leader Leaders::of(const Vehicle& follower) const {
  if (follower.way.oncoming()) return {};
  const std::vector<Way::Stretch>& stretches = follower.way.stretches();
  for (std::size_t i = follower.way.here(); i < stretches.size(); ++i) {
    const double toLane = follower.distanceTo(stretches[i]);
    const auto found = occupants_.find(stretches[i].lane);
    if (found == occupants_.end()) continue;
    const std::vector<Occupant>& occupants = found->second;
    const auto isBehind = [&](const Occupant& occupant) { return toLane + occupant.front <= 0; };
    for (auto next = std::partition_point(occupants.begin(), occupants.end(), isBehind); next != occupants.end();
         ++next) {
      const Vehicle& other = *next->vehicle;
      if (&other == &follower || !inLine(follower, other)) continue;
      // An oncoming vehicle faces the follower. The rear of one that is merging is still on another lane.
      double rear = next->front - (other.way.oncoming() ? 0 : other.length);
      if (i > follower.way.here() && next->cameFrom != stretches[i - 1].lane) rear = std::max(rear, 0.0);
      return toLane + rear <= kLookAhead ? Leader{&other, toLane + rear} : Leader{};
    }
  }
  return {};
}

}  // namespace termos::sumo
