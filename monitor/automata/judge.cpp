#include "automata/judge.h"

#include <algorithm>

#include "automata/evidence.h"
#include "automata/witness.h"

namespace termos {

Outcome Judge::outcomeOf(const Run& run, Reason reason) const {
  if (reason == Reason::Done) return Outcome::Pass;
  if (reason == Reason::Expression || reason == Reason::Ambiguous) return Outcome::Error;
  if (run.state->kind == AutomatonState::Kind::Trivial) return Outcome::Inconclusive;
  if (reason == Reason::End && !strict_) return Outcome::Pending;
  if (reason == Reason::Change) {
    const Steps& steps = run.subject->automaton.steps();
    const bool unconfigured = run.subject->scenario.configurations.front().name.empty();
    if (unconfigured || steps.steps[steps.assertion].statement->unlessChange) return Outcome::Inconclusive;
  }
  return Outcome::Fail;
}

bool Judge::anyNodeLeft(const Run& run) const {
  const Match& match = *run.match;
  const RoleSet present = firstRoles(match.assignment.roleCount) & ~store_.graphSeq().sequence().stages.back().absent;
  return std::ranges::any_of(rolesIn(present), [&](Role role) { return nodes_.left(match.assignment.nodes[role]); });
}

void Judge::end(Run& run, const Stop& stop) {
  if (!store_.graphSeq().isComplete(*run.match)) return hold(run, stop);
  pronounce(run, stop);
  store_.destroy(run);
}

// The run has ended, but has a result only if its match completes. An error is kept whole until then. An inconclusive
// run is kept whole if its line is wanted, and else as a bare count. Where counts are only lower bounds (Tally::exact),
// it may simply be dropped.
void Judge::hold(Run& run, const Stop& stop) {
  const bool inconclusive = outcomeOf(run, stop.reason) == Outcome::Inconclusive;
  const bool raised = options_.raised[indexOf(Outcome::Inconclusive)];
  const bool bound = run.match->assignment.free == 0;
  if (inconclusive && !run.subject->tally.exact && !(bound && raised)) {
    if (options_.probe != nullptr) options_.probe->dropped(run, stop);
    return store_.destroy(run);
  }
  if (inconclusive && !raised) {
    if (!bareCounts_.add(run)) return;
    // The dashboard shows a few inconclusive runs in full. Such a sample is a bare count that has kept its trail, and
    // no run of its own, so that looking changes neither what is stored nor the order of verdicts.
    if (!wantsSample(*run.subject, Outcome::Inconclusive)) return run.forgetTrail();
  }
  run.held = std::make_shared<const HeldStop>(stop);
  store_.index().remove(run);
  store_.index().forbidden().close(run);
}

void Judge::release(Run& run) {
  Subject& subject = *run.subject;
  const Assignment& assignment = run.match->assignment;
  if (run.bareCount == 0) {
    store_.count(run);
    pronounce(run, run.held->stop);
  } else if (!subject.isStopped() && assignment.free == 0) {
    subject.tally.runs += run.bareCount;
    subject.tally.outcomes[indexOf(Outcome::Inconclusive)] += run.bareCount;
    if (run.held && wantsSample(subject, Outcome::Inconclusive)) {
      raise(run, run.held->stop, Outcome::Inconclusive, assignment, kBeforeAll);
    }
  }
  store_.destroy(run);
}

bool Judge::passesUnseen(Subject& subject, const Assignment& assignment) const {
  const bool isSeen = options_.raised[indexOf(Outcome::Pass)] || wantsSample(subject, Outcome::Pass) ||
                      options_.probe != nullptr || subject.scenario.tolerance;
  const bool hasRoom = subject.runCount < options_.limits.runs && subject.matchCount < options_.limits.matches;
  return !isSeen && hasRoom && !subject.isStopped() && subject.passesAtOnce.answer(assignment, nodes_) == true;
}

void Judge::countUnseenPass(Subject& subject, const Assignment& assignment) {
  const Time now = store_.now();
  ++subject.tally.runs;
  ++subject.tally.reachedAssert;
  ++subject.tally.outcomes[indexOf(Outcome::Pass)];
  subject.passTimes.add({now, now, now, PassTimes::kNoDeadline, assignment.roles()}, nodes_);
}

void Judge::pronounce(Run& run, const Stop& stop) {
  if (run.subject->isStopped()) return;
  const Outcome outcome = outcomeOf(run, stop.reason);
  const Match& match = *run.match;
  if (match.assignment.free == 0) return tally(run, stop, outcome, match.assignment, kBeforeAll);
  // Roles are bound on entering the assert, so only an error is left to be raised for every way to fill them.
  if (outcome == Outcome::Inconclusive) {
    if (options_.probe != nullptr) options_.probe->dropped(run, stop);
    return;
  }
  store_.forEachFilling(run, match.assignment.free, [&](const Assignment& assignment, Time since) {
    tally(run, stop, outcome, assignment, since);
  });
}

void Judge::tally(Run& run, const Stop& stop, Outcome outcome, const Assignment& assignment, Time since) {
  Subject& subject = *run.subject;
  ++subject.tally.outcomes[indexOf(outcome)];
  const bool cutShort = outcome == Outcome::Inconclusive && run.state->kind == AutomatonState::Kind::Reject;
  if (cutShort && anyNodeLeft(run)) ++subject.tally.leftInAssert;
  if (outcome == Outcome::Pass) {
    subject.passTimes.add({run.start, run.assertStart, stop.time, run.slack, assignment.roles()}, nodes_);
  }
  if (outcome == Outcome::Fail && !subject.scenario.waivers.empty() && waive(subject, run.scopeIn(assignment))) {
    ++subject.tally.waived;
  } else if (!subject.scenario.tolerance) {
    anyFailed_ = anyFailed_ || outcome == Outcome::Fail;
  } else if (outcome == Outcome::Pass || outcome == Outcome::Fail) {
    subject.shares.add(*subject.scenario.tolerance, run.scopeIn(assignment), nodes_, outcome == Outcome::Pass);
  }
  if (options_.raised[indexOf(outcome)] || wantsSample(subject, outcome)) raise(run, stop, outcome, assignment, since);
  if (outcome == Outcome::Fail) verdict_.waived.reset();
}

bool Judge::waive(Subject& subject, const Scope& scope) {
  const std::vector<Formula>& conditions = subject.automaton.steps().waivers;
  for (std::size_t waiver = 0; waiver < conditions.size(); ++waiver) {
    if (subject.evaluator.test(conditions[waiver], scope) != true) continue;
    subject.tally.waivedBy.resize(conditions.size());
    ++subject.tally.waivedBy[waiver];
    if (!verdict_.waived) verdict_.waived = subject.scenario.waivers[waiver].reason;
  }
  return verdict_.waived.has_value();
}

void Judge::raise(Run& run, const Stop& stop, Outcome outcome, const Assignment& assignment, Time since) {
  Subject& subject = *run.subject;
  verdict_.scenario = subject.number;
  verdict_.outcome = outcome;
  verdict_.reason = stop.reason;
  verdict_.start = run.start;
  verdict_.time = stop.time;
  verdict_.roles.clear();
  for (const Node node : assignment.roles()) verdict_.roles.push_back(nodes_.id(node));
  if (outcome == Outcome::Fail || outcome == Outcome::Error ||
      subject.witnesses[indexOf(outcome)]++ < options_.sampledWitnesses) {
    verdict_.witness = buildWitness(run, stop, assignment, std::max(since, store_.graphSeq().opening(*run.match)));
    // A run that was held back ended on an earlier state.
    if (!run.held && !subject.scenario.configurations.front().name.empty()) {
      const Scope scope{assignment};
      Evidence(subject.scenario, ofConfigurations_, scope, *verdict_.witness)
          .ofConfiguration(subject.sequence, run.match->stage);
    }
  }
  const bool detailed = outcome == Outcome::Inconclusive || (outcome == Outcome::Pass && options_.passDetails);
  if (detailed) addDetails(run, stop, assignment);
  if (options_.probe != nullptr) options_.probe->judged(run, stop, outcome);
  sink_.raise(verdict_);
  verdict_.witness.reset();
  if (detailed) verdict_ = {.roles = std::move(verdict_.roles)};
}

void Judge::addDetails(const Run& run, const Stop& stop, const Assignment& assignment) {
  if (verdict_.outcome == Outcome::Pass) {
    verdict_.assertStart = run.assertStart;
    verdict_.values = boundValues(run, assignment);
    return;
  }
  verdict_.awaited = awaitedAt(run, stop);
  if (stop.cause != nullptr) verdict_.cause = *stop.cause;
}

void Judge::listMatch(const Subject& subject, Match& match, std::optional<Time> end) {
  FoundMatch found{.scenario = subject.number,
                   .times = {match.opened},
                   .end = end,
                   .values = nameValues(subject.scenario, match.assignment)};
  found.times.insert(found.times.end(), match.changes.begin(), match.changes.end());
  for (const Node node : match.assignment.roles()) found.roles.push_back(nodes_.id(node));
  sink_.found(found);
}

}  // namespace termos
