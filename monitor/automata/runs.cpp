#include "automata/runs.h"

#include <algorithm>

namespace termos {
namespace {

bool mayWait(const Subject& subject) {
  return std::ranges::any_of(subject.automaton.steps().steps, [&](const Step& step) {
    using Kind = Step::Kind;
    if (subject.automaton.start().done[step.id]) return false;
    return step.kind == Kind::Event || step.kind == Kind::Change || step.kind == Kind::Expire ||
           step.kind == Kind::Await;
  });
}

}  // namespace

Runs::Runs(GraphSeq& graphSeq, const Nodes& nodes, const EngineOptions& options, ResultSink& sink)
    : options_(options),
      graphSeq_(graphSeq),
      store_(graphSeq, options.limits),
      judge_(nodes, options, store_, sink),
      stepper_(store_, judge_, options.limits.repeats),
      router_(nodes, store_, stepper_) {}

void Runs::enrol(Subject& subject) {
  subject.place = subjects_.size();
  subjects_.push_back(&subject);
  if (options_.listMatches) return;
  store_.holdings().enrol();
  store_.index().enrol(subject);
  router_.enrol(subject, options_.limits.keys);
  if (mayWait(subject)) {
    graphSeq_.settleAtOnce(nullptr);
  } else if (subjects_.size() == 1) {
    graphSeq_.settleAtOnce([this](const Assignment& assignment) { return passAll(assignment); });
  }
}

void Runs::dismiss(Subject& subject) {
  if (options_.listMatches) return;
  router_.dismiss(subject);
  for (Run& run : store_.all()) {
    if (run.subject == &subject) store_.destroy(run);
  }
}

void Runs::follow(const MatchChange& change) {
  switch (change.kind) {
    case MatchChange::Kind::Split:
      return split(*change.whole, *change.match, change.since);
    case MatchChange::Kind::Advanced:
      return advance(*change.match);
    case MatchChange::Kind::Opened:
      return open(*change.match);
    case MatchChange::Kind::Closed:
      return close(*change.match);
  }
}

void Runs::split(const Match& whole, Match& part, Time since) {
  Holdings& holdings = store_.holdings();
  for (const Holding* holding = holdings.in(whole); holding != nullptr; holding = holding->next) {
    holding->subject->attend();
    for (const auto* runs : {&holding->bareCounts, &holding->runs}) {
      for (const Run& run : *runs) {
        if (!store_.covers(run, part.assignment, since)) continue;
        Run* copy = store_.copy(run, holdings.take(*run.subject, part, store_.now()), since);
        if (copy != nullptr && copy->isOpen()) store_.index().add(*copy);
      }
    }
  }
}

std::span<Run* const> Runs::leaveWindow(Match& match) {
  inHand_.clear();
  for (Holding* next = store_.holdings().in(match); next != nullptr;) {
    Holding& holding = *std::exchange(next, next->next);
    for (Run& run : holding.bareCounts) inHand_.push_back(&run);
    for (Run& run : holding.runs) inHand_.push_back(&run);
    if (!holding.keys.empty()) router_.forgetStartsIn(holding);
    store_.holdings().leaveFirstWindow(holding);
    store_.holdings().dropIfEmpty(holding);
  }
  return inHand_;
}

void Runs::advance(Match& match) {
  for (Run* run : leaveWindow(match)) {
    run->subject->attend();
    if (run->isOpen()) {
      store_.count(*run);
      stepper_.takeChange(*run);
    } else if (graphSeq_.isComplete(match)) {
      judge_.release(*run);
    }
  }
}

void Runs::open(Match& match) {
  const bool isWhole = graphSeq_.isComplete(match) && match.assignment.free == 0;
  for (Subject* subject : subjects_) {
    subject->attend();
    if (isWhole && judge_.passesUnseen(*subject, match.assignment)) {
      judge_.countUnseenPass(*subject, match.assignment);
    } else if (Run* run = store_.create(store_.holdings().take(*subject, match, store_.now()))) {
      stepper_.settle(*run);
    }
  }
}

bool Runs::passAll(const Assignment& assignment) {
  for (Subject* subject : subjects_) {
    if (!judge_.passesUnseen(*subject, assignment)) return false;
  }
  for (Subject* subject : subjects_) judge_.countUnseenPass(*subject, assignment);
  return true;
}

void Runs::close(Match& match) {
  const bool complete = graphSeq_.isComplete(match);
  for (Run* run : leaveWindow(match)) {
    run->subject->attend();
    if (complete) {
      stepper_.stopAtChange(*run, match.stage);
    } else {
      if (options_.probe != nullptr) {
        const Stop stop{
            .reason = Reason::Change, .cause = &run->subject->configurations[match.stage], .time = store_.now()};
        options_.probe->dropped(*run, run->held ? run->held->stop : stop);
      }
      store_.destroy(*run);
    }
  }
  if (!complete || !options_.listMatches) return;
  for (const Subject* subject : subjects_) judge_.listMatch(*subject, match, store_.now());
}

void Runs::lookAtAwaits() {
  store_.index().awaits().findDue(inHand_);
  for (Run* run : inHand_) {
    run->subject->attend();
    stepper_.settle(*run);
  }
}

void Runs::fireTimers() {
  store_.timers().wakeAt(store_.now(), [&](Run& run) {
    run.subject->attend();
    stepper_.fireTimer(run);
  });
}

void Runs::finish(bool strict) {
  if (strict) judge_.beStrict();
  // The keys are copied out, since reading them from the runs while sorting would miss the processor's cache.
  std::vector<std::tuple<Time, std::uint64_t, Run*>> open;
  for (Run& run : store_.all()) {
    if (run.isOpen() && graphSeq_.isComplete(*run.match)) open.emplace_back(run.start, run.serial, &run);
  }
  std::ranges::sort(open);
  for (const auto& [start, serial, run] : open) {
    run->subject->attend();
    stepper_.stopAtEnd(*run);
  }
  if (!options_.listMatches) return;
  for (const Subject* subject : subjects_) {
    for (Match* match : graphSeq_.openMatches()) judge_.listMatch(*subject, *match, std::nullopt);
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
