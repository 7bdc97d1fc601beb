#pragma once

// With many nodes and runs, an event is mostly a chain of cache misses: its node's lists, a bucket, a waiter, a run, a
// match. Followed one event at a time, each miss waits for the one before. Here the chains of the next few events are
// followed side by side, one link at a time, so that their misses overlap. It changes no result, and nothing else in
// the engine prefetches.

#include <span>
#include <vector>

#include "automata/router.h"

namespace termos {

class Prefetcher {
 public:
  /// So many events' memory stays in the cache until they are handled.
  static constexpr std::size_t kEvents = 24;

  Prefetcher(const Router& router, RunStore& store) : router_(router), store_(store) {}

  /// Whether the shard has outgrown the processor's caches.
  bool isNeeded() const;
  /// At most kEvents that are about to be handled.
  void expect(std::span<const Event> events);

 private:
  void fetchNodes();
  void fetchRuns();

  const Router& router_;
  RunStore& store_;
  std::vector<Node> nodes_;
  std::vector<std::uint64_t> keys_;
  std::vector<const Run*> runs_;
};

}  // namespace termos
