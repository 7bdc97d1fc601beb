#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "automata/runs.h"
#include "engine/outlet.h"
#include "engine/updates.h"

namespace termos {

/// The scenarios that have one configuration sequence: a GraphSeq, and their runs, timers and limits. Shards share
/// nothing but the state, which they only read.
class Shard {
 public:
  /// Tells the state what the sequence reads. `busyCode` is what the gauge shows while GraphSeq works.
  Shard(const SequencePlan& sequence, const Scenario& first, std::uint32_t busyCode, Symbols& symbols, State& state,
        const EngineOptions& options, ResultSink& sink);

  const SequencePlan& sequence() const { return sequence_; }
  /// Whether its file has `on` rules.
  bool hasRules() const { return hasRules_; }
  /// `sequence` is the scenario's own, and has this shard's identity.
  const Subject& enrol(std::size_t number, const Scenario& scenario, const SequencePlan& sequence);

  // An instant, in this order.

  /// Before State::apply: frees what has run out or is no longer needed.
  void tidy(Time now);
  /// Between State::apply and State::commit, if the state changed: windows, then `await`s.
  void update(Time now);
  /// After the commit, before the other events.
  void routeUpdates();
  bool hasUpdates() const { return !updates_.empty(); }
  /// Each send, receive and action at a node that is present.
  void route(const Event& event, Node node) {
    runs_.setTime(event.time);
    if (options_.probe != nullptr) [[unlikely]]
      options_.probe->arrives(event, node);
    runs_.route(event, node);
  }
  /// Also between instants, at nextDue().
  void fireTimers(Time now) {
    runs_.setTime(now);
    runs_.fireTimers();
  }

  Prefetcher& prefetcher() { return runs_.prefetcher(); }
  std::optional<Time> nextDue() const { return runs_.nextDue(); }
  void endBatch(std::span<const Event> batch);
  void finish(Time now, bool strict);

  Outlet& outlet() { return outlet_; }
  /// A rough measure of how much it has had to do.
  std::uint64_t effort() const { return effort_ + graphSeq_.completeCount(); }
  bool anyFailed() const { return runs_.anyFailed(); }
  std::size_t runCount() const { return runs_.count(); }
  std::size_t timerCount() const { return runs_.timerCount(); }
  /// Writes its scenarios' tallies to their places.
  void addTallies(std::vector<Tally>& tallies) const;

 private:
  static constexpr std::size_t kStatesWorthKeeping = 20'000;

  struct Member {
    Subject subject;
    std::size_t stateBudget = kStatesWorthKeeping;
    bool dismissed = false;
  };

  void showGraphSeqBusy() { options_.gauge->show(busyCode_); }
  /// Gives Subject::updateFields.
  std::vector<NameId> provideForSteps(const Steps& steps, const Scenario& scenario, Needs& needs);
  void followChanges(Time now);
  void tidyMembers();

  const SequencePlan& sequence_;
  std::uint32_t busyCode_;
  bool hasRules_;
  Symbols& symbols_;
  State& state_;
  const EngineOptions& options_;
  Outlet outlet_;
  std::uint64_t effort_ = 0;
  Paths paths_;
  Updates updates_;
  GraphSeq graphSeq_;
  Runs runs_;
  std::deque<Member> members_;
  std::size_t working_ = 0;  ///< Members that have not been dismissed.
  std::size_t instantsUntilCare_ = 0;
};

}  // namespace termos
