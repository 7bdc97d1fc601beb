#pragma once

#include <deque>

#include "automata/run_index.h"
#include "automata/timers.h"

namespace termos {

/// Owns the runs, and keeps each where its match, its events and its timers will find it.
class RunStore {
 public:
  explicit RunStore(std::size_t limit) : limit_(limit) {}

  /// A run in the automaton's start state. Like copy, it gives null once the scenario is stopped.
  Run* create(Subject& subject, Match& match, Time now);
  /// A copy for `match`, which fills roles that are free for `original`. Its timers run, but it is not in the index.
  Run* copy(const Run& original, Match& match);
  void destroy(Run& run);

  /// Notes that the run's trail has an event of the current batch.
  void lend(Run& run) {
    if (!std::exchange(run.borrows, true)) borrowers_.push_back(&run);
  }
  /// Gives the runs their own copies of the events that they took from `batch`, which is about to go.
  void copyBorrowed(std::span<const Event> batch);

  /// A number that no run or match has been marked with.
  std::uint64_t nextVisit() { return ++visits_; }
  RunIndex& index() { return index_; }
  Timers& timers() { return timers_; }
  std::size_t count() const { return pool_.inUse(); }
  /// Spare ones included.
  std::deque<Run>& all() { return pool_.all(); }

  /// Gives `run` the memory of a run that has taken no step.
  static void reset(Run& run, Subject& subject);

 private:
  Run* take(Subject& subject, Match& match);

  std::size_t limit_;
  Pool<Run> pool_;
  RunIndex index_;
  Timers timers_;
  std::vector<Run*> borrowers_;
  std::vector<KeptEvent> copies_;  ///< By place in the batch, so that runs share them.
  std::uint64_t visits_ = 0;
  std::uint64_t created_ = 0;
};

}  // namespace termos
