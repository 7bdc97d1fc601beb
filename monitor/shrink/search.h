#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "shrink/candidate.h"

namespace termos::shrink {

struct Failing {
  Candidate candidate;
  Time failure = 0;  ///< When the scenario first failed on it.
};

/// What a search needs of the world.
struct SearchSetup {
  Duration grain = 1;
  /// How many candidates can be judged at once.
  std::size_t width = 1;
  /// For each candidate, when the scenario failed on it, or nothing if it did not. `step` is for the user to read.
  std::function<std::vector<std::optional<Time>>(const std::vector<Candidate>&, std::string_view step)> judge;
  std::function<void(const Candidate&, std::string_view step)> improved;
  std::function<bool()> stopped;
};

/// Makes edits while the scenario still fails, until none is left that works or the search is stopped.
Candidate search(Failing start, const SearchSetup& setup);

}  // namespace termos::shrink
