#pragma once

#include <deque>

#include "automata/holdings.h"
#include "automata/run_index.h"
#include "automata/timers.h"

namespace termos {

/// Owns a shard's runs, and keeps each where its match, its events and its timers will find it.
class RunStore {
 public:
  RunStore(GraphSeq& graphSeq, const EngineLimits& limits)
      : graphSeq_(graphSeq), limit_(limits.runs), holdings_(graphSeq, limits.matches) {}

  void setTime(Time now) {
    now_ = now;
    graphSeq_.setTime(now);
  }
  Time now() const { return now_; }

  // These three give null once the scenario is stopped, as Holdings does.

  /// A run in the automaton's start state.
  Run* create(Holding* holding);
  /// A copy for a match that fills roles that are free for `original`, with nodes that have fitted since `since`. Its
  /// timers run, but it is not in the index.
  Run* copy(const Run& original, Holding* holding, Time since);
  /// The same in a new match, for an assignment that GraphSeq::complete gave.
  Run* splitOff(const Run& original, const Assignment& assignment, Time since) {
    return copy(original, holdings_.narrow(*original.subject, *original.match, assignment, since, now_), since);
  }
  void destroy(Run& run);

  /// Whether a run with free roles stands for `assignment`, whose new nodes have fitted since `since`.
  bool covers(const Run& run, const Assignment& assignment, Time since) const;
  /// Calls `found` with each way to fill the run's free roles `wanted` that it stands for, and since when that fitted.
  void forEachFilling(const Run& run, RoleSet wanted, GraphSeq::Completed found);
  /// Counts the run as started, once its match is known to be one.
  void count(Run& run) {
    if (run.counted || run.match->assignment.free != 0 || !graphSeq_.isComplete(*run.match)) return;
    run.counted = true;
    ++run.subject->tally.runs;
  }

  /// Notes that the run's trail has an event of the current batch.
  void lend(Run& run) {
    if (!std::exchange(run.borrows, true)) borrowers_.push_back(&run);
  }
  /// Gives the runs their own copies of the events that they took from `batch`, which is about to go.
  void copyBorrowed(std::span<const Event> batch);

  GraphSeq& graphSeq() { return graphSeq_; }
  Holdings& holdings() { return holdings_; }
  RunIndex& index() { return index_; }
  Timers& timers() { return timers_; }
  const Timers& timers() const { return timers_; }
  std::size_t size() const { return pool_.inUse(); }
  /// Every run in the pool, spare ones too: those have no subject.
  std::deque<Run>& all() { return pool_.all(); }

  /// Gives `run` the memory of a run that has taken no step.
  static void reset(Run& run, Subject& subject);

 private:
  Run* take(Holding* holding, bool asBareCount);

  GraphSeq& graphSeq_;
  std::size_t limit_;
  Time now_ = 0;
  Pool<Run> pool_;
  Holdings holdings_;
  RunIndex index_;
  Timers timers_;
  std::vector<Run*> borrowers_;
  std::vector<KeptEvent> copies_;  ///< By place in the batch, so that runs share them. All empty between batches.
  std::vector<KeptEvent*> copied_;
  std::uint64_t created_ = 0;
};

}  // namespace termos
