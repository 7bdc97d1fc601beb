#pragma once

#include <string>
#include <vector>

#include "core/event.h"

namespace termos::shrink {

/// A line of the input. Its text is kept as it was written, since a simulator may read keys that termos ignores.
struct Line {
  std::string beforeTime;  ///< The whole line, if it has no time.
  std::string afterTime;
  Time time = 0;
  EventKind kind = EventKind::Action;
  std::string node;
  std::string peer;
  std::string label;
  bool hasAttributes = false;
};

/// The input that is to be made small.
struct Original {
  std::vector<Line> lines;
  /// False for a file whose lines are not understood, and can only be left out.
  bool timed = true;
  /// Whether a `tick` says when the run ends. That tick is not among the lines.
  bool endsWithTick = false;
  Time end = 0;
};

/// From a trace in JSON Lines that termos has read without an error. Throws Error.
Original readEvents(const std::string& path);

/// From any text. Throws Error.
Original readLines(const std::string& path);

}  // namespace termos::shrink
