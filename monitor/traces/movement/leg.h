#pragma once

#include "core/event.h"

namespace termos {

/// A node's movement in a straight line, from `start` until its next leg starts. After `arrival` it stands at `to`.
struct Leg {
  Time start = 0;
  Time arrival = 0;  ///< kAfterAll if it never arrives.
  Position from;
  Position to;  ///< The same as `from` if it drifts, and has no goal.
  Position velocity;
  bool present = true;

  static Leg standing(Time start, Position place);
  static Leg between(Time start, Position from, Time arrival, Position to);
  /// At a speed of 0 it stays where it is.
  static Leg towards(Time start, Position from, Position to, double speed);
  static Leg drifting(Time start, Position from, Position velocity);

  /// The part of the leg from that time on.
  Leg restFrom(Time time) const;

  bool movesAt(Time time) const { return time < arrival; }
  /// Where the node is at that time. Throws Error if that is not finite.
  Position at(Time time) const;
  double speedAt(Time time) const;
};

/// The first multiple of `step` that is later than `time`, or kAfterAll.
Time nextSample(Time time, Duration step);

}  // namespace termos
