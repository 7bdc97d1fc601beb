#include "automata/run_store.h"

#include <fmt/format.h>

namespace termos {

Run* RunStore::take(Subject& subject, Match& match) {
  if (subject.runCount >= limit_ && !subject.isStopped()) {
    subject.tally.stopped = fmt::format("it needs more than {} runs at once (--max-runs)", limit_);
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
  const Steps& steps = subject.automaton.steps();
  run.state = &subject.automaton.start();
  run.counted = false;
  run.variables.resize(subject.scenario.variables.size() - subject.graphSeq->nothingBound().values.size());
  run.labels.assign(steps.labelCount, nullptr);
  run.registers.assign(steps.slotCount, 0);
}

Run* RunStore::create(Subject& subject, Match& match, Time now) {
  Run* run = take(subject, match);
  if (run == nullptr) return nullptr;
  reset(*run, subject);
  run->start = now;
  return run;
}

Run* RunStore::copy(const Run& original, Match& match) {
  Run* run = take(*original.subject, match);
  if (run == nullptr) return nullptr;
  static_cast<RunMemory&>(*run) = original;
  if (match.assignment.free == 0) run->departed.clear();
  if (original.stop) {
    run->stop = std::make_unique<Stop>(*original.stop);
  } else {
    for (const Step* timer : run->state->timers) timers_.set(*run, run->registers[timer->slot]);
  }
  return run;
}

void RunStore::destroy(Run& run) {
  index_.remove(run);
  run.subject->graphSeq->evict(run);
  --run.subject->runCount;
  run.subject = nullptr;
  ++run.generation;
  run.variables.clear();
  run.trail.clear();
  run.departed.clear();
  run.stop.reset();
  run.bareCount = 0;
  pool_.giveBack(run);
}

}  // namespace termos
