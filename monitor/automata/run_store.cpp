#include "automata/run_store.h"

#include <fmt/format.h>

#include <algorithm>

namespace termos {

Run* RunStore::take(Subject& subject, Match& match) {
  if (subject.runCount >= limit_ && !subject.isStopped()) {
    subject.tally.stopped = {LimitReached::Kind::Runs, limit_};
  }
  if (subject.isStopped()) return nullptr;
  Run& run = pool_.take();
  run.subject = &subject;
  run.serial = ++created_;
  ++subject.runCount;
  match.append(run);
  return &run;
}

void RunStore::reset(Run& run, Subject& subject) {
  run.state = &subject.automaton.start();
  run.counted = false;
  if (std::exchange(run.sizedFor, &subject) == &subject) return;
  // Labels and registers are written before they are read.
  const Steps& steps = subject.automaton.steps();
  run.variables.resize(subject.ownVariables);
  run.labels.resize(steps.labelCount);
  run.registers.resize(steps.slotCount);
}

Run* RunStore::create(Subject& subject, Match& match, Time now) {
  Run* run = take(subject, match);
  if (run == nullptr) return nullptr;
  reset(*run, subject);
  run->start = now;
  run->count();
  return run;
}

Run* RunStore::copy(const Run& original, Match& match) {
  Run* run = take(*original.subject, match);
  if (run == nullptr) return nullptr;
  static_cast<RunMemory&>(*run) = original;
  if (match.assignment.free == 0) run->departed.clear();
  lend(*run);
  if (!original.isOpen()) {
    run->held = original.held;
    run->bareCount = original.bareCount;
  } else {
    run->count();
    for (const Step* timer : run->state->timers) timers_.set(*run, run->registers[timer->slot]);
  }
  return run;
}

void RunStore::copyBorrowed(std::span<const Event> batch) {
  if (borrowers_.empty()) return;
  copies_.resize(batch.size());
  constexpr std::size_t kAhead = 4;
  for (std::size_t i = 0; i < borrowers_.size(); ++i) {
    if (i + 2 * kAhead < borrowers_.size()) {
      prefetch<Run>(borrowers_[i + 2 * kAhead]);
      prefetch(std::span<const Footprint>(borrowers_[i + kAhead]->trail));
    }
    Run* run = borrowers_[i];
    run->borrows = false;
    for (; run->copiedThrough < run->trail.size(); ++run->copiedThrough) {
      const Event*& event = run->trail[run->copiedThrough].event;
      if (event == nullptr) continue;
      KeptEvent& copy = copies_[static_cast<std::size_t>(event - batch.data())];
      if (!copy) copy = KeptEvent(*event);
      run->copies.push_back(copy);
      std::ranges::replace(run->labels, event, &*copy);
      event = &*copy;
    }
  }
  borrowers_.clear();
  copies_.clear();
}

void RunStore::destroy(Run& run) {
  index_.remove(run);
  run.subject->graphSeq->evict(run);
  --run.subject->runCount;
  run.subject = nullptr;
  ++run.generation;
  for (OwnedValue& variable : run.variables) variable.clear();
  run.forgetTrail();
  run.departed.clear();
  run.held.reset();
  run.bareCount = 0;
  pool_.giveBack(run);
}

}  // namespace termos
