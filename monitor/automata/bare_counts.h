#pragma once

// An inconclusive run counts only if its match goes on to complete, and a window may last for ever. To keep each such
// run until then would take memory without end. So it becomes a bare count: a Run that holds nothing but a number, to
// which later ones in its match are added.
//
// Two things stand in the way of adding. Several stored matches may stand for the same nodes; their counts are joined
// between instants. And with free roles, each count stands only for the nodes that were there when its run started.
// Once enough of those have piled up, the roles are filled in every way, and each filling gets one sum.

#include <vector>

#include "automata/run_store.h"

namespace termos {

class BareCounts {
 public:
  explicit BareCounts(RunStore& store) : store_(store) {}

  /// Takes a run that has just ended. False if it was added to another one, and is gone.
  bool add(Run& run);
  /// Joins the counts that add() could not. Call it between instants, since it makes matches and drops runs.
  void merge() {
    if (!unmerged_.empty()) mergeListed();
  }

 private:
  void mergeListed();
  void fillRoles(Holding& holding);
  void joinTwin(Holding& holding);
  Run* findTwinCount(const Holding& like, const Assignment& assignment);

  RunStore& store_;
  std::vector<std::pair<Holding*, std::uint32_t>> unmerged_;  ///< Each with its generation, in case it has been reused.
};

}  // namespace termos
