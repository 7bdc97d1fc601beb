#pragma once

// Section 3 of the language: a trace as a list of instants, each with the whole topology as one file sees it.

#include <memory>
#include <vector>

#include "checker/writes.h"

namespace termos::reference {

struct Snapshot {
  Nanoseconds time = 0;
  std::shared_ptr<const Topology> topology;  ///< The same object as before, if the instant has no topology event.
  std::vector<const Event*> events;          ///< The updates, then the sends, receives and actions not ignored.
  std::shared_ptr<const std::vector<Event>> updates;  ///< Where those of `events` live.
};

struct Timeline {
  std::vector<Snapshot> snapshots;
  std::vector<SkippedWrite> skippedWrites;
};

Timeline takeSnapshots(const Trace& trace, const Declarations& declared);

}  // namespace termos::reference
