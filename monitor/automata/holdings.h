#pragma once

#include <absl/container/flat_hash_set.h>

#include <vector>

#include "automata/run.h"
#include "core/pool.h"
#include "graphseq/graphseq.h"

namespace termos {

/// What `once per` remembers of one set of values in one match.
struct StartKey {
  /// A run started at `start` in these fillings of the match.
  struct Started {
    Openings openings;
    Time start = 0;
  };

  Holding* holding = nullptr;
  absl::InlinedVector<OwnedValue, 2> values;
  absl::InlinedVector<Started, 1> starts;  ///< Their openings do not overlap.
  Time latest = 0;                         ///< The latest of those starts.
  ListHook inHolding;
  ListHook byAge;
};

/// What one scenario keeps in one match. The match is held for as long as there is anything.
struct Holding {
  Subject* subject = nullptr;  ///< Null while it is spare.
  Match* match = nullptr;
  Holding* next = nullptr;  ///< Another scenario's, in the same match.
  ListOf<Run, &Run::inHolding> runs;
  ListOf<Run, &Run::inHolding> bareCounts;  ///< The latest first.
  ListOf<StartKey, &StartKey::inHolding> keys;
  std::uint32_t looseCounts = 0;  ///< Bare counts that have piled up while the match has free roles.
  std::uint32_t generation = 0;
  bool fromRoot = false;  ///< Its match was narrowed from the root, and is still in its first window.
};

/// Finds what the scenarios of a shard keep in each match, which itself knows only that it is held.
class Holdings {
 public:
  Holdings(GraphSeq& graphSeq, std::size_t limit) : graphSeq_(graphSeq), limit_(limit) {}

  void enrol() { shortcuts_.emplace_back(); }

  /// The first of the match's holdings, or null. Holding::next leads to those of other scenarios.
  Holding* in(const Match& match) const { return match.number < byMatch_.size() ? byMatch_[match.number] : nullptr; }
  Holding* find(const Subject& subject, const Match& match) const;

  // These two give null once the scenario is stopped, and otherwise a holding that must be given something.

  Holding* take(Subject& subject, Match& match, Time now);
  /// Takes a holding in a narrower match: `match` with the roles filled as GraphSeq::complete gave them.
  Holding* narrow(Subject& subject, const Match& match, const Assignment& assignment, Time since, Time now);

  /// For a scenario with `once per`: the one holding that narrow has given for these nodes and the root, if any.
  Holding* findNamed(const Subject& subject, const Assignment& assignment) const;
  /// Its match has moved on, so that narrow must not give it again.
  void leaveFirstWindow(Holding& holding);
  void dropIfEmpty(Holding& holding) {
    if (holding.runs.empty() && holding.bareCounts.empty() && holding.keys.empty()) drop(holding);
  }

 private:
  /// Lets runs that start for the same nodes in one window share a match. `once per` relies on that, and has the exact
  /// table `named`. For other scenarios it only saves work, so they try just the latest holding at a node.
  struct Shortcuts {
    absl::flat_hash_set<Holding*, SameNodes, SameNodes> named;
    std::vector<Holding*> latest;  ///< By the node in its first bound role. It may since have been reused.
  };

  bool hasRoom(Subject& subject, Time now) const;
  Holding& add(Subject& subject, Match& match);
  Holding*& latestAt(const Subject& subject, const Assignment& assignment);
  void drop(Holding& holding);

  GraphSeq& graphSeq_;
  std::size_t limit_;
  Pool<Holding> pool_;
  std::vector<Holding*> byMatch_;
  std::vector<Shortcuts> shortcuts_;  ///< By Subject::place.
};

}  // namespace termos
