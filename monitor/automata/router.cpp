#include "automata/router.h"

#include <algorithm>

#include "plan/roles.h"

namespace termos {

Router::Route& Router::routeOf(const Listener& listener) {
  if (routes_.size() <= indexOf(listener.name)) routes_.resize(indexOf(listener.name) + 1);
  return routes_[indexOf(listener.name)][indexOf(listener.kind) - indexOf(EventKind::Send)];
}

void Router::enrol(Subject& subject, std::size_t keyLimit) {
  store_.index().enrol(subject);
  for (const Listener& listener : subject.automaton.steps().listeners) {
    routeOf(listener).ears.push_back({&subject, &listener});
  }
  if (!subject.scenario.startedByEvents) return;

  Fresh& fresh = fresh_.emplace_back();
  fresh.run.subject = &subject;
  RunStore::reset(fresh.run, subject);
  if (subject.scenario.oncePer) fresh.history.emplace(subject, *subject.scenario.oncePer, keyLimit);
  for (const Listener* listener : fresh.run.state->listeners) {
    std::vector<Fresh*>& starts = routeOf(*listener).starts;
    if (!listener->forbids && std::ranges::count(starts, &fresh) == 0) starts.push_back(&fresh);
  }
}

void Router::dismiss(const Subject& subject) {
  for (const Listener& listener : subject.automaton.steps().listeners) {
    Route& route = routeOf(listener);
    std::erase_if(route.ears, [&](const Ear& ear) { return ear.subject == &subject; });
    std::erase_if(route.starts, [&](const Fresh* fresh) { return fresh->run.subject == &subject; });
  }
  for (Fresh& fresh : fresh_) {
    if (fresh.run.subject == &subject && fresh.history) fresh.history->forgetAll();
  }
}

void Router::follow(const Route& route, const Event& event, Node node) {
  const Arrival arrival{event, node, nodes_.find(event.peer)};
  const std::uint64_t visit = store_.nextVisit();
  waiting_.clear();
  for (const Ear& ear : route.ears) store_.index().collect(*ear.subject, *ear.listener, arrival, visit, waiting_);
  for (Run* run : waiting_) offer(*run, arrival);
  for (Fresh* fresh : route.starts) tryStart(*fresh, arrival);
}

void Router::offer(Run& run, const Arrival& arrival) {
  if (run.match->assignment.free != 0) {
    forEachVariant(run, arrival, 0, false, [&](const Assignment& assignment, Time since, Decision decision) {
      if (decision.kind == Decision::Kind::PassBy) return false;
      Match* match = run.subject->graphSeq->narrow(*run.match, assignment, since);
      if (Run* copy = match != nullptr ? store_.copy(run, *match) : nullptr) offer(*copy, arrival);
      return true;
    });
  }
  stepper_.follow(run, decide(run, run.match->assignment, arrival), arrival);
}

// Filling more roles can only make more listeners react. So a variant is offered the event again, and splits further
// where another listener needs other roles.
void Router::forEachVariant(Run& run, const Arrival& arrival, RoleSet alwaysBind, bool stepsOnly, Variant variant) {
  const Match& match = *run.match;
  const RoleSet free = match.assignment.free;
  for (const Listener* listener : run.state->listeners) {
    if (listener->name != arrival.event.name || (stepsOnly && listener->forbids)) continue;
    Assignment draft = match.assignment;
    if (!pinRoles(run, *listener, arrival, nodes_, draft)) continue;
    const RoleSet given = free & ~draft.free;
    const RoleSet wanted =
        given == free ? free : given | alwaysBind | run.rolesMissing(listener->reads, match.assignment);
    if (wanted == 0) continue;
    run.subject->graphSeq->complete(match, draft, wanted, given, [&](const Assignment& assignment, Time since) {
      if (!run.covers(assignment, since) || run.subject->isStopped()) return;
      const Decision decision = decide(run, assignment, arrival);
      const bool mayComeAgain = !stepsOnly || run.state->listeners.size() > 1;
      if (variant(assignment, since, decision) && mayComeAgain) run.exclude(assignment);
    });
  }
}

void Router::tryStart(Fresh& fresh, const Arrival& arrival) {
  Run& run = fresh.run;
  GraphSeq& graphSeq = *run.subject->graphSeq;
  run.start = stepper_.now();
  for (const Step* timer : run.state->timers) {
    const Scope scope = run.scopeIn(graphSeq.nothingBound());
    const std::optional<Time> due = run.subject->evaluator->dueTime(timer->formulas.front(), scope, run.start);
    if (!due) return;
    run.registers[timer->slot] = *due;
  }
  if (Match* root = graphSeq.rootIfStarting()) tryStartIn(fresh, *root, arrival);
  if (!graphSeq.storesStarts()) return;

  const std::uint64_t visit = store_.nextVisit();
  starts_.clear();
  for (const Listener* listener : run.state->listeners) {
    Assignment hint = graphSeq.nothingBound();
    if (!listener->forbids && pinRoles(run, *listener, arrival, nodes_, hint))
      graphSeq.findStarts(hint, visit, starts_);
  }
  for (Match* match : starts_) tryStartIn(fresh, *match, arrival);
}

void Router::tryStartIn(Fresh& fresh, Match& match, const Arrival& arrival) {
  Run& run = fresh.run;
  GraphSeq& graphSeq = *run.subject->graphSeq;
  run.match = &match;
  run.departed.clear();
  if (match.assignment.free != 0) {
    // `once per` remembers per match. Absent roles make no difference to that: they do not move t0.
    const RoleSet alwaysBind =
        fresh.history ? match.assignment.free & ~graphSeq.sequence().stages[match.stage].absent : 0;
    forEachVariant(run, arrival, alwaysBind, true, [&](const Assignment& assignment, Time since, Decision decision) {
      if (!decision.startsRun()) return false;
      if (Match* part = graphSeq.narrow(match, assignment, since)) start(fresh, *part, decision, arrival);
      return true;
    });
    if (match.assignment.free == firstRoles(match.assignment.roleCount)) return;
  }
  const Decision decision = decide(run, match.assignment, arrival);
  if (decision.startsRun()) start(fresh, match, decision, arrival);
}

void Router::start(Fresh& fresh, Match& match, Decision decision, const Arrival& arrival) {
  if (fresh.history && decision.kind == Decision::Kind::Take) {
    const Scope scope = fresh.run.scopeFor(match.assignment, *decision.listener, arrival.event);
    if (!fresh.history->admits(match, scope, stepper_.now())) return;
  }
  Run* run = store_.create(*fresh.run.subject, match, stepper_.now());
  if (run == nullptr) return;
  if (run->state != &fresh.run.subject->automaton.initial()) run->registers = fresh.run.registers;
  for (const Step* timer : run->state->timers) store_.timers().set(*run, run->registers[timer->slot]);
  if (match.assignment.free != 0) run->departed = fresh.run.departed;

  if (match.assignment.free != 0 && &match != fresh.run.match) return offer(*run, arrival);
  stepper_.follow(*run, decision, arrival);
}

}  // namespace termos
