#pragma once

// The automata's side of a shard. Runs takes what GraphSeq and the input say, and hands the work to four parts:
//
// The Router brings events to runs and starts new ones. The Stepper moves one run through its automaton. The Judge
// turns the end of a run into a verdict. The RunStore owns the runs, and keeps each where its match (Holdings), its
// events (RunIndex) and its timers (Timers) will find it.

#include <vector>

#include "automata/prefetcher.h"

namespace termos {

/// The runs of the scenarios that share one GraphSeq: match changes, events and the passing of time go in, and verdicts
/// come out.
class Runs {
 public:
  Runs(GraphSeq& graphSeq, const Nodes& nodes, const EngineOptions& options, ResultSink& sink);

  /// Keeps the reference.
  void enrol(Subject& subject);
  /// Drops all that a stopped scenario holds.
  void dismiss(Subject& subject);

  void setTime(Time now) { store_.setTime(now); }
  /// Before each instant.
  void tidy() {
    judge_.tidy();
    store_.timers().tidy();
    store_.index().forbidden().tidy(store_.all());
  }
  void follow(const MatchChange& change);
  /// Between State::apply and State::commit, after the instant's match changes.
  void lookAtAwaits();
  /// `event` is a send, receive or action at `node`, which is present.
  void route(const Event& event, Node node) {
    router_.route(event, node);
    graphSeq_.dropIdle();
  }
  std::optional<Time> nextDue() const { return store_.timers().nextDue(); }
  /// Fires the timers that are due at the time that was set, which is nextDue().
  void fireTimers();
  void endBatch(std::span<const Event> batch) { store_.copyBorrowed(batch); }
  /// Ends the open runs, and lists the open matches if that was asked for.
  void finish(bool strict);

  /// Frees the automaton's states that no run is in.
  void forgetStates(Subject& subject);

  RunStore& store() { return store_; }
  Prefetcher& prefetcher() { return prefetcher_; }
  std::size_t count() const { return store_.size(); }
  std::size_t timerCount() const { return store_.timers().count(); }
  bool anyFailed() const { return judge_.anyFailed(); }

 private:
  void split(const Match& whole, Match& part, Time since);
  void advance(Match& match);
  void open(Match& match);
  /// Counts a pass of every scenario, if that is all there is to do for a window that opens with these nodes.
  bool passAll(const Assignment& assignment);
  void close(Match& match);
  /// The match's window has ended, so `once per` forgets it. Gives its runs, which the caller may destroy one by one.
  std::span<Run* const> leaveWindow(Match& match);

  const EngineOptions& options_;
  GraphSeq& graphSeq_;
  RunStore store_;
  Judge judge_;
  Stepper stepper_;
  Router router_;
  Prefetcher prefetcher_{router_, store_};
  std::vector<Subject*> subjects_;
  std::vector<Run*> inHand_;
};

}  // namespace termos
