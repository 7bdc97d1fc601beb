#pragma once

#include <span>

#include "differential/feed.h"
#include "differential/lines.h"
#include "engine/engine.h"

namespace termos::reference {

struct Setup {
  EngineOptions options;
  Feed feed = Feed::OneBatch;
  bool cutOff = false;
  /// The engine sees other ids, met in another order, for the nodes that no scenario names. The lines have the old.
  bool renamed = false;
  /// With `renamed`: the ids stay, and only the order in which the engine meets them changes.
  bool keepsIds = false;
  /// The shards work side by side in every instant, however small.
  bool threads = false;
};

struct Observed {
  Lines results;  ///< Verdicts or matches, in the order in which they were raised.
  Lines untimely;
  std::vector<Tally> tallies;
  std::vector<Lines> shares;  ///< By scenario.
  /// By scenario: the first event on which each rule gave an error, and how often it did.
  std::vector<std::vector<std::pair<SkippedWrite, std::uint64_t>>> skippedWrites;
};

/// Runs the real engine.
Observed observe(std::span<const Scenario> scenarios, Trace trace, const Setup& setup);

}  // namespace termos::reference
