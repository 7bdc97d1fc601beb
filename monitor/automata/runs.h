#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "automata/router.h"
#include "state/state.h"

namespace termos {

/// The runs of all scenarios.
class Runs {
 public:
  Runs(const Nodes& nodes, const EngineOptions& options, ResultSink& sink);

  /// The observer for a GraphSeq that `subjects` share. It keeps the reference.
  MatchObserver& observerFor(const std::vector<Subject*>& subjects);
  void enrol(Subject& subject) { router_.enrol(subject, options_.limits.keys); }
  /// Drops all that a stopped scenario holds.
  void dismiss(Subject& subject);

  void setTime(Time now) { stepper_.setTime(now); }
  /// Before each instant.
  void tidy() { judge_.tidy(); }
  void route(const Event& event, Node node) { router_.route(event, node); }
  /// Whether they have outgrown the processor's caches.
  bool areMany() const { return store_.count() > kManyRuns; }
  void anticipate(std::span<const Event> coming) const { router_.anticipate(coming); }
  /// Between State::apply and State::commit.
  void lookAtAwaits(const Delta& delta);
  bool anyTimerDueBy(Time time) { return store_.timers().anyDueBy(time); }
  /// Fires all timers of the earliest due time, and gives that time.
  Time fireNextTimers();
  void endBatch(std::span<const Event> batch) { store_.copyBorrowed(batch); }
  void finish(bool strict);
  void listOpenMatches(const Subject& subject);

  /// Frees the automaton's states that no run is in.
  void forgetStates(Subject& subject);

  std::size_t count() const { return store_.count(); }
  bool anyFailed() const { return judge_.anyFailed(); }

 private:
  static constexpr std::size_t kManyRuns = 8192;

  class Observer final : public MatchObserver {
   public:
    Observer(Runs& runs, const std::vector<Subject*>& subjects) : runs_(runs), subjects_(subjects) {}
    void split(const Match& whole, Match& part, Time since) override;
    void advanced(Match& match) override;
    void opened(Match& match) override;
    void closed(Match& match) override;

   private:
    bool isComplete(const Match& match) const { return subjects_.front()->graphSeq->isComplete(match); }

    Runs& runs_;
    const std::vector<Subject*>& subjects_;
  };

  const EngineOptions& options_;
  RunStore store_;
  Judge judge_;
  Stepper stepper_;
  Router router_;
  std::deque<Observer> observers_;
  std::vector<Run*> woken_;
};

}  // namespace termos
