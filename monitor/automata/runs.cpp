#include "automata/runs.h"

#include <algorithm>

namespace termos {
namespace {

/// Forgets the match's keys, since no more runs start in it, and calls `visit`, which may evict it, for each run.
template <typename Visit>
void leaveWindow(Match& match, Visit visit) {
  for (Tenant* next = match.firstTenant; next != nullptr;) {
    Tenant& tenant = *std::exchange(next, next->next);
    if (tenant.kind == Tenant::Kind::Key) {
      auto& key = static_cast<StartHistory::Key&>(tenant);
      key.history->forget(key);
    } else {
      visit(static_cast<Run&>(tenant));
    }
  }
}

}  // namespace

void Runs::Observer::split(const Match& whole, Match& part, Time since) {
  for (const Tenant* tenant = whole.firstTenant; tenant != nullptr; tenant = tenant->next) {
    if (tenant->kind != Tenant::Kind::Run) continue;
    const auto& run = static_cast<const Run&>(*tenant);
    Run* copy = run.covers(part.assignment, since) ? runs_.store_.copy(run, part) : nullptr;
    if (copy != nullptr && copy->isOpen()) runs_.store_.index().add(*copy);
  }
}

void Runs::Observer::advanced(Match& match) {
  leaveWindow(match, [&](Run& run) {
    if (run.isOpen()) {
      run.count();
      runs_.stepper_.takeChange(run);
    } else if (isComplete(match)) {
      runs_.judge_.release(run);
    }
  });
}

void Runs::Observer::opened(Match& match) {
  if (runs_.options_.listMatches) return;
  for (Subject* subject : subjects_) {
    if (subject->scenario.startedByEvents) continue;
    if (Run* run = runs_.store_.create(*subject, match, runs_.stepper_.now())) {
      runs_.stepper_.settle(*run);
    }
  }
}

void Runs::Observer::closed(Match& match) {
  const bool complete = isComplete(match);
  leaveWindow(match, [&](Run& run) {
    if (complete) {
      runs_.stepper_.stopAtChange(run, match.stage);
    } else {
      runs_.store_.destroy(run);
    }
  });
  if (!complete || !runs_.options_.listMatches) return;
  for (const Subject* subject : subjects_) runs_.judge_.listMatch(*subject, match, runs_.stepper_.now());
}

Runs::Runs(const Nodes& nodes, const EngineOptions& options, ResultSink& sink)
    : options_(options),
      store_(options.limits.runs),
      judge_(nodes, options, store_, sink),
      stepper_(store_, judge_),
      router_(nodes, store_, stepper_) {}

MatchObserver& Runs::observerFor(const std::vector<Subject*>& subjects) {
  return observers_.emplace_back(*this, subjects);
}

void Runs::dismiss(Subject& subject) {
  router_.dismiss(subject);
  for (Run& run : store_.all()) {
    if (run.subject == &subject) store_.destroy(run);
  }
}

void Runs::lookAtAwaits(const Delta& delta) {
  const RunIndex& index = store_.index();
  if (!index.anyAwaiting()) return;
  const std::uint64_t visit = store_.nextVisit();
  woken_.clear();
  index.collectAwaiting(Node::None, visit, woken_);
  for (const Node node : delta.nodes) index.collectAwaiting(node, visit, woken_);
  for (const Links* links : delta.links) {
    for (const LinkChange& change : links->changes()) {
      index.collectAwaiting(change.a, visit, woken_);
      index.collectAwaiting(change.b, visit, woken_);
    }
  }
  for (Run* run : woken_) stepper_.settle(*run);
}

Time Runs::fireNextTimers() {
  stepper_.setTime(store_.timers().nextDue());
  store_.timers().wakeNext([&](Run& run) { stepper_.fireTimer(run); });
  return stepper_.now();
}

void Runs::finish(bool strict) {
  if (strict) judge_.beStrict();
  std::vector<Run*> open;
  for (Run& run : store_.all()) {
    if (run.isOpen() && run.subject->graphSeq->isComplete(*run.match)) open.push_back(&run);
  }
  std::ranges::sort(open, {}, [](const Run* run) { return std::pair(run->start, run->serial); });
  for (Run* run : open) stepper_.stopAtEnd(*run);
}

void Runs::listOpenMatches(const Subject& subject) {
  for (Match& match : subject.graphSeq->matches()) {
    if (match.inUse && subject.graphSeq->isComplete(match)) judge_.listMatch(subject, match, std::nullopt);
  }
}

void Runs::forgetStates(Subject& subject) {
  absl::flat_hash_set<const AutomatonState*> inUse;
  for (const Run& run : store_.all()) {
    if (run.subject == &subject) inUse.insert(run.state);
  }
  subject.automaton.forgetAllBut(inUse);
}

}  // namespace termos
