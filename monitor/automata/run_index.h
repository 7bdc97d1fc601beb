#pragma once

// Finds the runs that an event can affect, without looking at the others.
//
// A run is entered under a hash of all that it knows of each event that it listens for: the node, the id, the values
// of patterns. Runs may know different parts, so each listener keeps the shapes of key that are in use, and an event
// is hashed once per shape.
//
// A `where` helps as far as it can be told without the run: the parts at its start that read only the event are
// evaluated once for all runs, and an equality after them is part of the key. Unlike a pattern it may give an error,
// which every run must meet. So a run with such a key has a second one without it, for those events.

#include <forward_list>
#include <vector>

#include "automata/awaits.h"
#include "automata/forbidden_log.h"
#include "automata/waiters.h"

namespace termos {

class RunIndex {
 public:
  /// Makes room for the subject's listeners.
  void enrol(Subject& subject);

  /// Enters the run under what its state waits for.
  void add(Run& run);
  void remove(Run& run) {
    if (run.waiters != nullptr) waiters_.removeAllOf(run);
    if (run.awaits) awaits_.remove(run);
  }

  /// Appends the runs that the listener may react for, each once per `visit`.
  void collect(Subject& subject, const Listener& listener, const Arrival& arrival, std::uint64_t visit,
               std::vector<Run*>& runs);

  /// Appends the keys under which `collect` would look, but for those of a `where`.
  void addKeys(const Subject& subject, const Listener& listener, const Arrival& arrival,
               std::vector<std::uint64_t>& keys) const;

  const Waiters& waiters() const { return waiters_; }
  Awaits& awaits() { return awaits_; }
  ForbiddenLog& forbidden() { return forbidden_; }
  const ForbiddenLog& forbidden() const { return forbidden_; }

 private:
  /// Which parts of an event a key is made of, as bits, and how many runs wait under such a key.
  struct Shape {
    std::uint32_t parts = 0;
    std::uint32_t waiters = 0;
  };

  /// What the start of a `where` says of an event.
  struct Sieved {
    std::optional<bool> passes;  ///< Empty for an error.
    std::uint64_t key = 0;
  };

  void addListener(Run& run, const Listener& listener);
  Sieved sieve(Subject& subject, const Listener& listener, const Event& event);
  void addKey(Run& run, std::size_t listener, std::uint32_t parts, std::uint64_t hash);

  Waiters waiters_;
  std::vector<std::forward_list<Shape>> shapes_;  ///< By listener. Waiters point into them.
  Awaits awaits_;
  ForbiddenLog forbidden_;
  Assignment noRoles_;
  std::vector<const Event*> sieved_;  ///< By label.
};

}  // namespace termos
