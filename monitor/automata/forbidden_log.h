#pragma once

// In `consider req { a -> b : req … }` with b free, a `req` at any node ends the run in which that node is b. To tell
// each run of each such event would cost runs × events, for results that nobody counts: they are inconclusive, in a
// scenario whose matches are not enumerated.
//
// So those events are logged once, by node, and a run notes only when it entered and left the fragment. When a node is
// later tried in the free role, the log says whether that filling has long been over.

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <deque>
#include <vector>

#include "automata/run.h"

namespace termos {

class ForbiddenLog {
 public:
  /// Whether the log stands in for the listener, in a run whose match has this assignment.
  static bool serves(const Subject& subject, const Listener& listener, const Assignment& assignment) {
    return contains(assignment.free, listener.role) && mayServe(subject, listener);
  }
  static bool mayServe(const Subject& subject, const Listener& listener) {
    return listener.forbids && !subject.tally.exact && listener.isSelfContained();
  }

  void enrol(const Subject& subject) { logs_.resize(logs_.size() + subject.automaton.steps().listeners.size()); }

  /// The run has moved: notes which logged fragments it has entered or left.
  void follow(Run& run);
  /// The run has ended, so later events do not concern it.
  void close(Run& run) const;
  /// Logs the event if it fits the listener, whose name and kind it has and which the log may serve.
  void add(const Subject& subject, const Listener& listener, const Arrival& arrival);
  /// Whether a forbidden event ended the run in a filling such as `assignment`.
  bool hasEnded(const Run& run, const Assignment& assignment) const;

  /// Between instants: forgets the events that none of the runs will ask about, if there are many.
  void tidy(const std::deque<Run>& runs) {
    if (size_ > pruneAt_) prune(runs);
  }

 private:
  struct Log {
    std::optional<std::uint64_t> lastEntered;
    /// By node, the numbers of its events, rising. A run asks only for the first since it entered the fragment, so one
    /// is added only if a run has entered since the last.
    absl::flat_hash_map<Node, absl::InlinedVector<std::uint64_t, 2>> events;
  };

  void prune(const std::deque<Run>& runs);

  std::vector<Log> logs_;    ///< By listener.
  std::uint64_t clock_ = 0;  ///< The number of the next event.
  std::size_t size_ = 0;
  std::size_t pruneAt_ = 0;
};

}  // namespace termos
