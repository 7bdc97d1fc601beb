#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "history/past.h"

namespace termos {

/// A part of a run whose events a report holds: those after one time, up to and including another.
struct Stretch {
  Time after = kBeforeAll;
  Time to = 0;

  friend bool operator==(const Stretch&, const Stretch&) = default;
};

/// The stretches around these verdicts' times that have at most `mostEvents` together, counting the state that each
/// opens with. The first times get the most. They come in order, and do not overlap.
std::vector<Stretch> stretchesAround(std::span<const Time> times, Time last, std::size_t mostEvents, const Past& past);

/// With the state that it opens with and its events, as JSON that is compressed with zlib and written in Base64.
std::string stretchJson(Stretch stretch, const Past& past, const Symbols& symbols);

}  // namespace termos
