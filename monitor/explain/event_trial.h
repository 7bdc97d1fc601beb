#pragma once

// Finds out how far each event gets with one step.
//
// The engine's index brings an event only to the runs that will take it, so it never learns why the others would not.
// Here the event is tried on every run that waits for the step at the event's node and, if the step starts runs, on a
// fresh run. A run's free roles are filled when a hurdle needs them, with the nodes that the run stands for.

#include <absl/container/flat_hash_map.h>

#include <vector>

#include "automata/run_store.h"
#include "explain/allowance.h"
#include "explain/funnel.h"
#include "explain/misses.h"

namespace termos {

/// Tells whether a run still waits as it did when it was listed.
class WaitStamps {
 public:
  struct Stamped {
    Run* run;
    std::uint64_t stamp;
  };

  Stamped renew(Run& run) { return {&run, latest_[&run] = ++count_}; }
  bool isCurrent(Stamped listed) const { return listed.run->isOpen() && latest_.at(listed.run) == listed.stamp; }

 private:
  absl::flat_hash_map<const Run*, std::uint64_t> latest_;
  std::uint64_t count_ = 0;
};

class EventTrial {
 public:
  EventTrial(Subject& subject, const Listener& listener, RunStore& store, const WaitStamps& stamps, Tester& tester,
             bool exhaustive);

  const Listener& listener() const { return listener_; }

  /// The run has begun to wait in a state that has the listener.
  void list(WaitStamps::Stamped waiting);
  /// Any event, before the runs see it.
  void examine(const Arrival& arrival);
  /// `once per` held back a start on that event.
  void noteHeldBack();

  const EventFunnel& funnel() const { return funnel_; }

 private:
  /// What a hurdle tests, if it is a pattern or a part of the `where`.
  struct Test {
    const Listener::Filter* filter = nullptr;
    const Formula* condition = nullptr;
    Reads reads;
  };
  /// The event in hand, and the furthest that it has come.
  struct Attempt {
    const Arrival& arrival;
    std::size_t hurdle = 0;  ///< One past the last if it fits.
    std::optional<double> gap;
    std::string why;

    /// Whether a refusal takes the place of those so far.
    bool isBettered(std::size_t place, double otherGap) const {
      return place > hurdle || (place == hurdle && (!gap || otherGap < *gap));
    }
  };

  void addHurdle(Hurdle::Kind kind, Quote quote, const Listener::Filter* filter = nullptr,
                 const Formula* condition = nullptr);
  bool fits(const Attempt& attempt) const { return attempt.hurdle == tests_.size(); }

  void tryOnWaiting(Node node, Attempt& attempt);
  void tryOnFresh(Attempt& attempt);
  void tryFrom(std::size_t place, const Run& run, const Assignment& assignment, Attempt& attempt);
  /// The role, if any, that the event itself gives a node at this hurdle.
  std::optional<std::pair<Role, Node>> pinAt(std::size_t place, const Arrival& arrival) const;
  void fill(RoleSet wanted, std::size_t place, const Run& run, const Assignment& assignment, Attempt& attempt);
  bool passes(std::size_t place, const Run& run, const Assignment& assignment, const Arrival& arrival, Refused refused);
  void refuse(std::size_t place, double gap, absl::FunctionRef<std::string()> why, Attempt& attempt) const;
  void count(Attempt& attempt);

  Subject& subject_;
  const Listener& listener_;
  RunStore& store_;
  const WaitStamps& stamps_;
  Tester& tester_;
  Allowance allowance_;
  bool startsRuns_;
  Run fresh_;

  std::vector<Test> tests_;  ///< By hurdle.
  EventFunnel funnel_;
  bool mayBeHeldBack_ = false;

  /// By the node in the listener's role; None while that is free. Runs that have moved on are dropped when they are
  /// met.
  absl::flat_hash_map<Node, std::vector<WaitStamps::Stamped>> waiting_;
  std::size_t listingsUntilSweep_ = 0;
  std::vector<const Event*> labels_;
  std::vector<Match*> starts_;
};

}  // namespace termos
