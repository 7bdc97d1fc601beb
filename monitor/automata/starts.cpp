// How an event starts runs: it is tried on a fresh run, in each match in which runs may start.

#include <algorithm>
#include <ranges>

#include "automata/router.h"
#include "plan/roles.h"

namespace termos {
namespace {

/// Two steps that accept one event make the start an error, which `once per` neither holds back nor remembers. These
/// are the free roles that it takes to tell.
RoleSet rolesOfClash(const Run& fresh, const Arrival& arrival, const SequencePlan& sequence) {
  const Assignment& assignment = fresh.match->assignment;
  RoleSet roles = 0;
  int steps = 0;
  for (const Listener* listener : fresh.state->listeners) {
    if (listener->forbids || listener->name != arrival.event.name || listener->kind != arrival.event.kind) continue;
    ++steps;
    roles |= rolesMissing(listener->reads, assignment, sequence);
    if (listener->peer == Listener::Peer::MissingOrRole && arrival.hasPeer()) roles |= only(listener->peerRole);
  }
  return steps > 1 ? roles & assignment.free : 0;
}

}  // namespace

void Router::tryStart(Fresh& fresh, const Arrival& arrival) {
  Run& run = fresh.run;
  run.subject->attend();
  if (fresh.history) fresh.history->forgetExpired(store_.now());
  if (Match* root = graphSeq_.rootIfStarting()) tryStartIn(fresh, *root, arrival);
  if (!graphSeq_.storesStarts()) return;

  hints_.clear();
  for (const Listener* listener : run.state->listeners) {
    if (listener->forbids) continue;
    Assignment& hint = hints_.emplace_back(graphSeq_.nothingBound());
    if (!pinRoles(run, *listener, arrival, nodes_, hint)) {
      hints_.pop_back();
      continue;
    }
    for (const Listener::Filter& filter : listener->filters | std::views::take_while(&Listener::Filter::simple)) {
      const bool isKey = filter.value.kind == Expression::Kind::Variable &&
                         filter.value.index == graphSeq_.sequence().parts.keyVariable;
      if (isKey) hint.values[filter.value.index] = OwnedValue(arrival.event.field(filter.field));
    }
  }
  graphSeq_.findStarts(hints_, starts_);
  for (Match* match : starts_) tryStartIn(fresh, *match, arrival);
}

void Router::tryStartIn(Fresh& fresh, Match& match, const Arrival& arrival) {
  Run& run = fresh.run;
  run.match = &match;
  run.departed.clear();
  if (match.assignment.free != 0) {
    const RoleSet alwaysBind = fresh.history ? rolesOfClash(run, arrival, graphSeq_.sequence()) : 0;
    forEachVariant(run, arrival, alwaysBind, true, [&](const Assignment& assignment, Time since, Decision decision) {
      if (decision.startsRun()) start(fresh, {match, assignment, since, decision, arrival});
      return decision.startsRun();
    });
    if (match.assignment.free == firstRoles(match.assignment.roleCount)) return;
  }
  const Decision decision = decide(run, match.assignment, arrival, graphSeq_.sequence());
  if (decision.startsRun()) start(fresh, {match, match.assignment, kBeforeAll, decision, arrival});
}

/// Computes the due times of the `within`s around the first event. A run that fails before its first event never
/// starts, so an error here is only counted.
bool Router::setFirstDeadlines(Run& fresh, Node node) {
  Subject& subject = *fresh.subject;
  for (const Step* timer : fresh.state->timers) {
    const Scope scope = fresh.scopeIn(graphSeq_.nothingBound());
    const std::optional<Time> due = subject.evaluator.dueTime(timer->formulas.front(), scope, store_.now());
    if (!due) {
      subject.startErrors[timer->slot].add(nodes_.id(node), store_.now(), [&] { return subject.evaluator.error(); });
      return false;
    }
    fresh.registers[timer->slot] = *due;
  }
  return true;
}

Holding* Router::holdingFor(Subject& subject, const Start& start) {
  Holdings& holdings = store_.holdings();
  if (start.assignment.free == start.match.assignment.free) return holdings.take(subject, start.match, store_.now());
  return holdings.narrow(subject, start.match, start.assignment, start.since, store_.now());
}

void Router::start(Fresh& fresh, const Start& start) {
  if (!setFirstDeadlines(fresh.run, start.arrival.node)) return;
  if (fresh.history && start.decision.kind == Decision::Kind::Take) return startOnce(fresh, *fresh.history, start);
  launch(fresh, start, store_.create(holdingFor(*fresh.run.subject, start)));
}

void Router::startOnce(Fresh& fresh, StartHistory& history, const Start& start) {
  Subject& subject = *fresh.run.subject;
  const Assignment& assignment = start.assignment;
  StartHistory::Values values =
      history.valuesIn(fresh.run.scopeFor(assignment, *start.decision.listener, start.arrival.event));
  const bool inRoot = &start.match == graphSeq_.rootIfStarting();
  if (const RoleSet wanted = inRoot ? history.rolesToBind(assignment, values) : 0; wanted != 0) {
    Assignment draft = assignment;
    const RoleSet given = start.match.assignment.free & ~assignment.free;
    return graphSeq_.complete(start.match, draft, wanted, given, [&](const Assignment& filling, Time since) {
      startOnce(fresh, history, {start.match, filling, since, start.decision, start.arrival});
    });
  }

  const Holdings& holdings = store_.holdings();
  Holding* holding = inRoot ? holdings.findNamed(subject, assignment) : holdings.find(subject, start.match);
  const StartHistory::Gaps gaps = history.gapsIn(holding, assignment, inRoot, values, store_.now());
  if (subject.probe != nullptr && gaps.empty()) subject.probe->heldBack();
  if (gaps.empty() || subject.isStopped()) return;
  if (holding == nullptr) holding = holdingFor(subject, start);
  if (holding == nullptr) return;
  history.remember(*holding, std::move(values), gaps, store_.now());
  for (const Openings& gap : gaps) {
    Run* run = store_.create(holding);
    if (run != nullptr) run->openings = gap;
    launch(fresh, start, run);
  }
}

void Router::launch(const Fresh& fresh, const Start& start, Run* run) {
  if (run == nullptr) return;
  // The fragments that lead to the first event have been entered for it: their due times, and counts of no copies.
  if (run->state != &run->subject->automaton.initial()) run->registers = fresh.run.registers;
  for (const Step* timer : run->state->timers) store_.timers().set(*run, run->registers[timer->slot]);
  const Assignment& assignment = run->match->assignment;
  if (assignment.free != 0) run->departed.inherit(fresh.run.departed, assignment);
  // Other listeners may react once more of its roles are filled.
  if (assignment.free != 0 && run->match != &start.match) return offer(*run, start.arrival);
  stepper_.follow(*run, start.decision, start.arrival);
}

}  // namespace termos
