#include "automata/run_store.h"

#include <algorithm>

namespace termos {

inline Run* RunStore::take(Holding* holding, bool asBareCount) {
  if (holding == nullptr) return nullptr;
  Subject& subject = *holding->subject;
  if (subject.runCount >= limit_) subject.stop({LimitReached::Kind::Runs, limit_, now_});
  if (subject.isStopped()) {
    holdings_.dropIfEmpty(*holding);
    return nullptr;
  }
  Run& run = pool_.take();
  run.subject = &subject;
  run.holding = holding;
  run.match = holding->match;
  run.serial = ++created_;
  ++subject.runCount;
  (asBareCount ? holding->bareCounts : holding->runs).push_back(run);
  return &run;
}

void RunStore::reset(Run& run, Subject& subject) {
  run.state = &subject.automaton.start();
  run.counted = false;
  run.repeats = 0;
  if (std::exchange(run.sizedFor, &subject) == &subject) return;
  // Labels and registers are written before they are read.
  const Steps& steps = subject.automaton.steps();
  run.variables.resize(subject.ownVariables);
  run.labels.resize(steps.labelCount);
  run.registers.resize(steps.slotCount);
}

Run* RunStore::create(Holding* holding) {
  Run* run = take(holding, false);
  if (run == nullptr) return nullptr;
  reset(*run, *run->subject);
  run->start = now_;
  run->openings = {.by = now_};
  count(*run);
  return run;
}

Run* RunStore::copy(const Run& original, Holding* holding, Time since) {
  Run* run = take(holding, original.bareCount > 0);
  if (run == nullptr) return nullptr;
  static_cast<RunMemory&>(*run) = original;
  run->sizedFor = run->subject;
  if (const Assignment& assignment = run->match->assignment; assignment.free == 0) {
    run->stays.clear();
  } else {
    run->departed.inherit(original.departed, assignment);
    // A window opens with the last of its nodes, so one late node makes it late whoever fills the other roles.
    if (since > run->openings.after) run->openings.after = kBeforeAll;
  }
  lend(*run);
  if (!original.isOpen()) {
    run->held = original.held;
    run->bareCount = original.bareCount;
  } else {
    count(*run);
    for (const Step* timer : run->state->timers) timers_.set(*run, run->registers[timer->slot]);
  }
  return run;
}

bool RunStore::covers(const Run& run, const Assignment& assignment, Time since) const {
  const auto [after, by] = run.openings;
  if (since > by || (after != kBeforeAll && since <= after && assignment.free == 0)) return false;
  if (!run.departed.empty() && run.departed.contains(assignment)) return false;
  return run.stays.empty() || !index_.forbidden().hasEnded(run, assignment);
}

void RunStore::forEachFilling(const Run& run, RoleSet wanted, GraphSeq::Completed found) {
  Assignment draft = run.match->assignment;
  graphSeq_.complete(*run.match, draft, wanted, 0, [&](const Assignment& assignment, Time since) {
    if (!run.subject->isStopped() && covers(run, assignment, since)) found(assignment, since);
  });
}

void RunStore::copyBorrowed(std::span<const Event> batch) {
  if (copies_.size() < batch.size() && !borrowers_.empty()) copies_.resize(batch.size());
  for (Run* run : borrowers_) {
    run->borrows = false;
    for (; run->copiedThrough < run->trail.size(); ++run->copiedThrough) {
      const Event*& event = run->trail[run->copiedThrough].event;
      if (event == nullptr) continue;
      if (isStepEvent(event->kind)) {
        KeptEvent& shared = copies_[static_cast<std::size_t>(event - batch.data())];
        if (!shared) *copied_.emplace_back(&shared) = KeptEvent(*event);
        run->copies.push_back(shared);
      } else {
        run->copies.emplace_back(*event);  // An update has no place in the batch.
      }
      const KeptEvent& copy = run->copies.back();
      std::ranges::replace(run->labels, event, &*copy);
      event = &*copy;
    }
  }
  borrowers_.clear();
  for (KeptEvent* copy : copied_) *copy = {};
  copied_.clear();
}

void RunStore::destroy(Run& run) {
  index_.remove(run);
  Holding& holding = *run.holding;
  auto& list = run.bareCount > 0 ? holding.bareCounts : holding.runs;
  list.erase(list.iterator_to(run));
  holdings_.dropIfEmpty(holding);
  --run.subject->runCount;
  run.subject = nullptr;
  ++run.generation;
  for (OwnedValue& variable : run.variables) variable.clear();
  run.forgetTrail();
  run.departed.clear();
  run.stays.clear();
  run.held.reset();
  run.bareCount = 0;
  pool_.giveBack(run);
}

}  // namespace termos
