#include "explain/funnel_probe.h"

#include <algorithm>

#include "explain/fillings.h"

namespace termos {

void FunnelProbe::attach(Subject& subject, RunStore& store, State& state) {
  subject_ = &subject;
  store_ = &store;
  const World& world = subject.evaluator.world();
  Tester& tester = tester_.emplace(subject.scenario, world);
  sequence_.emplace(subject.scenario, subject.sequence.parts.binders.size(), symbols_, state, world.gauge, exhaustive_);
  ends_.emplace(subject, tester);
  const Steps& steps = subject.automaton.steps();
  for (const Listener& listener : steps.listeners) {
    // A `consider` has no patterns: whatever it names stops the run, and shows there.
    if (steps.steps[listener.step].statement->kind == Statement::Kind::Consider) continue;
    events_.emplace_back(subject, listener, store, stamps_, tester, exhaustive_);
  }
}

void FunnelProbe::arrives(const Event& event, Node node) {
  if (subject_->isStopped()) return;
  const Arrival arrival{event, node, tester_->world().nodes.find(event.peer)};
  for (EventTrial& trial : events_) trial.examine(arrival);
}

void FunnelProbe::heldBack() {
  for (EventTrial& trial : events_) trial.noteHeldBack();
}

void FunnelProbe::waits(Run& run) {
  const WaitStamps::Stamped waiting = stamps_.renew(run);
  if (!canBeFilled(run, run.match->assignment, *store_)) {
    unfillable_[&run] = run.serial;
    return;
  }
  for (EventTrial& trial : events_) {
    if (std::ranges::count(run.state->listeners, &trial.listener()) > 0) trial.list(waiting);
  }
}

// Once an event has given a free role its node, that run went on as a copy. What is left stands for all the other
// nodes, and to count it would show a run that got its answer as one that never did.
void FunnelProbe::dropped(const Run& run, const Stop& stop) {
  const auto known = unfillable_.find(&run);
  if (!run.departed.empty() || (known != unfillable_.end() && known->second == run.serial)) return;
  // Once its configuration has stopped holding, the network no longer shows who could have filled its roles.
  const bool canTell = !run.held && stop.reason != Reason::Change;
  if (!canTell || canBeFilled(run, run.match->assignment, *store_)) ends_->add(run, stop, std::nullopt);
}

Funnel FunnelProbe::finish() {
  // The engine leaves the runs of matches that never completed as they are.
  for (const Run& run : store_->all()) {
    if (run.subject == nullptr || subject_->isStopped() || store_->graphSeq().isComplete(*run.match)) continue;
    dropped(run, run.held ? run.held->stop : Stop{.reason = Reason::End, .time = store_->now()});
  }
  Funnel funnel{.steps = ends_->lines()};
  sequence_->addTo(funnel);
  funnel.steps[ends_->lineOf(subject_->automaton.steps().assertion)].runs = subject_->tally.reachedAssert;
  for (const EventTrial& trial : events_)
    funnel.steps[ends_->lineOf(trial.listener().step)].events.push_back(trial.funnel());
  return funnel;
}

}  // namespace termos
