// Two ways meet in an area: a point where lanes merge, and a patch as wide as the other vehicle where they cross. Each
// vehicle has a distance to go until its front enters the area, and another until its rear leaves it. There is a
// conflict if the second to enter does so before the first has left.

#include "conflicts.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

namespace termos::sumo {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

/// A vehicle that is to pass a lane's start, or is passing it.
struct Passage {
  const Vehicle* vehicle = nullptr;
  Lane* lane = nullptr;
  const Lane* before = nullptr;
  double distance = 0;
};

struct Approach {
  const Vehicle* vehicle = nullptr;
  double toEnter = 0;
  double toLeave = 0;
};

double steadyTime(const Vehicle& vehicle, double distance) {
  if (distance <= 0) return 0;
  return vehicle.speed > 0 ? distance / vehicle.speed : kNever;
}

/// A vehicle that brakes is taken to go on braking, and any other to keep its speed.
double brakingTime(const Vehicle& vehicle, double distance) {
  if (distance <= 0 || vehicle.acceleration >= 0) return steadyTime(vehicle, distance);
  const double finalSquared = vehicle.speed * vehicle.speed + 2 * vehicle.acceleration * distance;
  return finalSquared < 0 ? kNever : 2 * distance / (vehicle.speed + std::sqrt(finalSquared));
}

std::optional<Conflict> merging(const Passage& one, const Passage& other) {
  if (one.before == other.before) return {};
  const auto arrival = [](const Passage& passage) {
    return std::pair(steadyTime(*passage.vehicle, passage.distance), passage.distance);
  };
  const auto& [first, second] = arrival(one) <= arrival(other) ? std::tie(one, other) : std::tie(other, one);
  const Vehicle& ahead = *first.vehicle;
  const Vehicle& behind = *second.vehicle;
  // Behind a vehicle that stands in the way, or once both have merged, it is a matter of following.
  if (ahead.speed <= 0 || second.distance <= 0 || first.distance + ahead.length <= 0) return {};
  const double cleared = steadyTime(ahead, first.distance + ahead.length);
  double time = steadyTime(behind, second.distance);
  if (time > cleared) {
    if (behind.speed <= ahead.speed) return {};
    time = cleared + (second.distance - cleared * behind.speed) / (behind.speed - ahead.speed);
  }
  return Conflict{&behind, &ahead, "merging", time, second.distance};
}

Approach approach(const Passage& passage, double alongLane, const Vehicle& foe) {
  const double toEnter = passage.distance + alongLane - foe.width / 2;
  return {passage.vehicle, toEnter, toEnter + foe.width + passage.vehicle->length};
}

std::optional<Conflict> crossing(const Passage& one, const Passage& other, RoadMap& map) {
  const std::optional<Crossing> point = map.crossing(*one.lane, *other.lane);
  if (!point) return {};
  Approach first = approach(one, point->alongFirst, *other.vehicle);
  Approach second = approach(other, point->alongSecond, *one.vehicle);
  if (first.toLeave <= 0 || second.toLeave <= 0) return {};
  // Two that both stop short may be braking for each other. SSM counts any such pair, even if one waits at a red light.
  const auto stopsShort = [](const Approach& it) { return brakingTime(*it.vehicle, it.toEnter) == kNever; };
  const auto timeFor = stopsShort(first) && stopsShort(second) ? steadyTime : brakingTime;
  const auto entry = [&](const Approach& it) { return std::pair(timeFor(*it.vehicle, it.toEnter), it.toEnter); };
  if (entry(second) < entry(first)) std::swap(first, second);
  if (entry(second).first > timeFor(*first.vehicle, first.toLeave)) return {};
  const double time = steadyTime(*second.vehicle, second.toEnter);
  // The first will stop in the way, but only after the second would be through.
  if (entry(second).first == kNever && entry(first).first > time) return {};
  return Conflict{second.vehicle, first.vehicle, "crossing", time, std::max(second.toEnter, 0.0)};
}

}  // namespace

std::vector<Conflict> conflictsAtJunctions(const std::vector<const Vehicle*>& vehicles, RoadMap& map) {
  // By the ids, so that conflicts come in the same order in every run.
  std::map<std::string_view, std::vector<Passage>> ontoLane;
  std::map<std::string_view, std::vector<Passage>> throughJunction;
  for (const Vehicle* vehicle : vehicles) {
    constexpr double kWidestArea = 5;  // metres: one that stands this near a lane may be in somebody's way there
    const double reach = std::min(kLookAhead, vehicle->speed * kHorizon + kWidestArea);
    const Lane* before = nullptr;
    for (const Way::Stretch& stretch : vehicle->way.stretches()) {
      const Passage passage{vehicle, stretch.lane, before, vehicle->distanceTo(stretch)};
      if (passage.distance > reach) break;
      if (stretch.lane->inJunction()) {
        if (passage.distance + stretch.lane->length + vehicle->length > -kWidestArea)
          throughJunction[stretch.lane->junction].push_back(passage);
      } else if (before != nullptr && passage.distance + vehicle->length > 0) {
        ontoLane[stretch.lane->id].push_back(passage);
      }
      before = stretch.lane;
    }
  }

  std::vector<Conflict> conflicts;
  const auto tryPairs = [&](const auto& places, const auto& conflictOf) {
    for (const auto& [place, passages] : places) {
      for (auto one = passages.begin(); one != passages.end(); ++one) {
        for (auto other = one + 1; other != passages.end(); ++other) {
          if (one->vehicle == other->vehicle) continue;
          const std::optional<Conflict> conflict = conflictOf(*one, *other);
          if (conflict && conflict->time <= kHorizon) conflicts.push_back(*conflict);
        }
      }
    }
  };
  tryPairs(ontoLane, merging);
  tryPairs(throughJunction, [&](const Passage& one, const Passage& other) { return crossing(one, other, map); });
  return conflicts;
}

}  // namespace termos::sumo
