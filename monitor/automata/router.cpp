#include "automata/router.h"

#include <algorithm>

#include "plan/roles.h"

namespace termos {

Router::Route& Router::routeOf(const Listener& listener) {
  if (routes_.size() <= indexOf(listener.name)) routes_.resize(indexOf(listener.name) + 1);
  return routes_[indexOf(listener.name)][placeAmongAwaited(listener.kind)];
}

void Router::enrol(Subject& subject, std::size_t keyLimit) {
  for (const Listener& listener : subject.automaton.steps().listeners) {
    routeOf(listener).ears.push_back({&subject, &listener});
    if (ForbiddenLog::mayServe(subject, listener)) routeOf(listener).logged.push_back({&subject, &listener});
  }
  Fresh& fresh = fresh_.emplace_back();
  if (!subject.scenario.startedByEvents) return;

  fresh.run.subject = &subject;
  RunStore::reset(fresh.run, subject);
  if (const auto& rule = subject.scenario.oncePer) {
    fresh.history.emplace(subject, *rule, graphSeq_, store_.holdings(), keyLimit);
  }
  for (const Listener* listener : fresh.run.state->listeners) {
    std::vector<Fresh*>& starts = routeOf(*listener).starts;
    if (!listener->forbids && std::ranges::count(starts, &fresh) == 0) starts.push_back(&fresh);
  }
}

void Router::dismiss(const Subject& subject) {
  Fresh& fresh = fresh_[subject.place];
  const auto isOwn = [&](const Ear& ear) { return ear.subject == &subject; };
  for (const Listener& listener : subject.automaton.steps().listeners) {
    Route& route = routeOf(listener);
    std::erase_if(route.ears, isOwn);
    std::erase_if(route.logged, isOwn);
    std::erase(route.starts, &fresh);
  }
  if (fresh.history) fresh.history->forgetAll();
}

void Router::forgetStartsIn(Holding& holding) {
  if (auto& history = fresh_[holding.subject->place].history) history->forgetAllIn(holding);
}

void Router::route(const Event& event, Node node) {
  if (indexOf(event.name) >= routes_.size()) return;
  const Route& route = routes_[indexOf(event.name)][placeAmongAwaited(event.kind)];
  const Arrival arrival{event, node, nodes_.find(event.peer)};
  ++visit_;
  waiting_.clear();
  for (const Ear& ear : route.ears) store_.index().collect(*ear.subject, *ear.listener, arrival, visit_, waiting_);
  for (Run* run : waiting_) offer(*run, arrival);
  for (Fresh* fresh : route.starts) tryStart(*fresh, arrival);
  for (const Ear& ear : route.logged) store_.index().forbidden().add(*ear.subject, *ear.listener, arrival);
}

void Router::offer(Run& run, const Arrival& arrival) {
  run.subject->attend();
  if (run.match->assignment.free != 0) {
    forEachVariant(run, arrival, 0, false, [&](const Assignment& assignment, Time since, Decision decision) {
      if (decision.kind == Decision::Kind::PassBy) return false;
      if (Run* copy = store_.splitOff(run, assignment, since)) offer(*copy, arrival);
      return true;
    });
  }
  stepper_.follow(run, decide(run, run.match->assignment, arrival, graphSeq_.sequence()), arrival);
}

// Filling more roles can only make more listeners react. So a variant is offered the event again, and splits further
// where another listener needs other roles.
void Router::forEachVariant(Run& run, const Arrival& arrival, RoleSet alwaysBind, bool stepsOnly, Variant variant) {
  const Match& match = *run.match;
  const RoleSet free = match.assignment.free;
  const SequencePlan& sequence = graphSeq_.sequence();
  for (const Listener* listener : run.state->listeners) {
    if (listener->name != arrival.event.name || (stepsOnly && listener->forbids)) continue;
    Assignment draft = match.assignment;
    if (!pinRoles(run, *listener, arrival, nodes_, draft)) continue;
    const RoleSet given = free & ~draft.free;
    const RoleSet wanted =
        given == free ? free : given | alwaysBind | rolesMissing(listener->reads, match.assignment, sequence);
    if (wanted == 0) continue;
    graphSeq_.complete(match, draft, wanted, given, [&](const Assignment& assignment, Time since) {
      if (run.subject->isStopped() || !store_.covers(run, assignment, since)) return;
      const Decision decision = decide(run, assignment, arrival, sequence);
      const bool mayComeAgain = !stepsOnly || run.state->listeners.size() > 1;
      if (variant(assignment, since, decision) && mayComeAgain) run.departed.add(assignment);
    });
  }
}

}  // namespace termos
