#pragma once

// An inconclusive run counts only if its match goes on to complete, and a window may last for ever. So such runs wait
// as bare counts, which are merged until there is one for each match.

#include <vector>

#include "automata/run_store.h"

namespace termos {

class BareCounts {
 public:
  explicit BareCounts(RunStore& store) : store_(store) {}

  /// Takes a run that has just ended. False if it was added to another one, and is gone.
  bool add(Run& run);
  /// Between instants, since it makes matches and drops runs.
  void merge() {
    if (!unmerged_.empty()) mergeListed();
  }

 private:
  void mergeListed();
  void fillRoles(Holding& holding);
  void joinTwin(Holding& holding);
  Run* findTwinCount(const Holding& like, const Assignment& assignment);

  RunStore& store_;
  std::vector<std::pair<Holding*, std::uint32_t>> unmerged_;  ///< With their generations.
};

}  // namespace termos
