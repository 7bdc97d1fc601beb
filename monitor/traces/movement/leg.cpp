#include "traces/movement/leg.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"

namespace termos {
namespace {

double secondsBetween(Time earlier, Time later) {
  return static_cast<double>(static_cast<std::uint64_t>(later) - static_cast<std::uint64_t>(earlier)) / kSecond;
}

Position velocityOf(Position from, Position to, double seconds) {
  return {(to.x - from.x) / seconds, (to.y - from.y) / seconds, (to.z - from.z) / seconds};
}

}  // namespace

Leg Leg::standing(Time start, Position place) { return {start, start, place, place}; }

Leg Leg::between(Time start, Position from, Time arrival, Position to) {
  if (arrival == start || from == to) return standing(start, to);
  return {start, arrival, from, to, velocityOf(from, to, secondsBetween(start, arrival))};
}

Leg Leg::towards(Time start, Position from, Position to, double speed) {
  if (speed <= 0 || from == to) return standing(start, from);
  const double seconds = std::hypot(to.x - from.x, to.y - from.y, to.z - from.z) / speed;
  const bool arrives = seconds < std::min(9e9, secondsBetween(start, kAfterAll) - 1);
  return {start, arrives ? start + std::llround(seconds * kSecond) : kAfterAll, from, to,
          velocityOf(from, to, seconds)};
}

Leg Leg::drifting(Time start, Position from, Position velocity) {
  return velocity == Position() ? standing(start, from) : Leg{start, kAfterAll, from, from, velocity};
}

Leg Leg::restFrom(Time time) const { return {time, std::max(time, arrival), at(time), to, velocity, present}; }

Position Leg::at(Time time) const {
  if (!movesAt(time)) return to;
  const double seconds = secondsBetween(start, time);
  const Position place{from.x + velocity.x * seconds, from.y + velocity.y * seconds, from.z + velocity.z * seconds};
  if (!std::isfinite(place.x + place.y + place.z + speedAt(time))) throw Error("a position or a speed is too large");
  return place;
}

double Leg::speedAt(Time time) const {
  return movesAt(time) ? std::hypot(std::hypot(velocity.x, velocity.y), velocity.z) : 0;
}

Time nextSample(Time time, Duration step) {
  const Duration past = time % step < 0 ? time % step + step : time % step;
  return time >= kAfterAll - step ? kAfterAll : time + (step - past);
}

}  // namespace termos
