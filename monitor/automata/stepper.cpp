#include "automata/stepper.h"

namespace termos {

void Stepper::settle(Run& run) {
  store_.index().remove(run);
  for (std::size_t next = 0; next < run.state->immediate.size();) {
    const Progress progress = attempt(run, *run.state->immediate[next]);
    if (progress == Progress::Gone) return;
    next = progress == Progress::Moved ? 0 : next + 1;
  }
  store_.index().add(run);
}

inline Stepper::Progress Stepper::attempt(Run& run, const Step& step) {
  const Assignment& assignment = run.match->assignment;
  if (assignment.free != 0) {
    // Inside the assert each match has a verdict of its own.
    const RoleSet missing = step.kind == Step::Kind::EnterAssert
                                ? assignment.free
                                : rolesMissing(step.reads, assignment, store_.graphSeq().sequence());
    if (missing != 0) return bindRoles(run, missing);
  }
  switch (step.kind) {
    case Step::Kind::Check:
    case Step::Kind::Await:
      return test(run, step);
    case Step::Kind::Let: {
      const Value value = run.subject->evaluator.evaluate(step.formulas.front(), run.scope());
      if (value.isMissing()) return stopAtError(run, step);
      run.variables[step.statement->index - assignment.values.size()] = OwnedValue(value);
      return move(run, step);
    }
    case Step::Kind::SetTimer:
    case Step::Kind::EnterWithin:
      return setTimer(run, step);
    case Step::Kind::Choose:
      return choose(run, step);
    case Step::Kind::EnterRepeat:
      run.registers[step.slot] = 0;
      return move(run, step);
    case Step::Kind::EndCopy:
      return endCopy(run, step);
    case Step::Kind::EnterAssert:
      ++run.subject->tally.reachedAssert;
      run.assertStart = store_.now();
      run.slack = PassTimes::kNoDeadline;
      return move(run, step);
    case Step::Kind::Exit:
      if (step.meetsDeadline) run.slack = std::min(run.slack, run.registers[step.slot] - store_.now());
      return move(run, step);
    case Step::Kind::Accept:
      move(run, step);
      return stop(run, {.reason = Reason::Done});
    default:
      return move(run, step);
  }
}

inline Stepper::Progress Stepper::test(Run& run, const Step& step) {
  const std::optional<bool> holds = run.subject->evaluator.test(step.formulas.front(), run.scope());
  if (!holds) return stopAtError(run, step);
  if (step.kind == Step::Kind::Await) return *holds ? record(run, step) : Progress::Blocked;
  return *holds ? move(run, step) : stop(run, {.reason = Reason::Check, .cause = &step.quote, .falseCheck = &step});
}

Stepper::Progress Stepper::choose(Run& run, const Step& step) {
  std::uint32_t operand = 0;
  for (; operand < step.formulas.size(); ++operand) {
    const std::optional<bool> holds = run.subject->evaluator.test(step.formulas[operand], run.scope());
    if (!holds) return stopAtError(run, step);
    if (*holds) break;
  }
  return record(run, step, operand);
}

Stepper::Progress Stepper::endCopy(Run& run, const Step& step) {
  if (++run.registers[step.slot] >= step.statement->count) return move(run, step, Automaton::kLeave);
  run.subject->attend();
  if (++run.repeats <= repeatLimit_) return move(run, step, Automaton::kAgain);
  run.subject->stop({LimitReached::Kind::Repeats, repeatLimit_, store_.now()});
  store_.destroy(run);
  return Progress::Gone;
}

inline Stepper::Progress Stepper::setTimer(Run& run, const Step& step) {
  const std::optional<Time> due = run.subject->evaluator.dueTime(step.formulas.front(), run.scope(), store_.now());
  if (!due) return stopAtError(run, step);
  run.registers[step.slot] = *due;
  store_.timers().set(run, *due);
  return move(run, step);
}

Stepper::Progress Stepper::bindRoles(Run& run, RoleSet roles) {
  store_.forEachFilling(run, roles, [&](const Assignment& assignment, Time since) {
    if (Run* copy = store_.splitOff(run, assignment, since)) settle(*copy);
  });
  store_.destroy(run);
  return Progress::Gone;
}

inline Stepper::Progress Stepper::move(Run& run, const Step& step, std::uint32_t operand) {
  run.state = &run.subject->automaton.next(*run.state, step, operand);
  return Progress::Moved;
}

inline Stepper::Progress Stepper::record(Run& run, const Step& step, std::uint32_t operand, const Event* event) {
  // Filled in place: copying a struct that was just put together stalls the processor.
  Footprint& footprint = run.trail.emplace_back();
  footprint = {step.id, operand, store_.now(), event};
  return move(run, step, operand);
}

Stepper::Progress Stepper::stop(Run& run, Stop stop) {
  stop.time = store_.now();
  judge_.end(run, stop);
  return Progress::Gone;
}

Stepper::Progress Stepper::stopAtError(Run& run, const Step& step) {
  return stop(run, {.reason = Reason::Expression, .cause = &step.quote, .error = &run.subject->evaluator.error()});
}

void Stepper::follow(Run& run, Decision decision, const Arrival& arrival) {
  if (decision.kind == Decision::Kind::PassBy) return;
  const Listener& listener = *decision.listener;
  if (decision.kind != Decision::Kind::Take) {
    const Reason reason = decision.kind == Decision::Kind::Forbidden   ? Reason::Forbidden
                          : decision.kind == Decision::Kind::Ambiguous ? Reason::Ambiguous
                                                                       : Reason::Expression;
    const std::string* error = reason == Reason::Expression ? &run.subject->evaluator.error() : nullptr;
    stop(run, {.reason = reason, .cause = &listener.quote, .error = error, .event = &arrival.event});
    return;
  }
  const std::size_t shared = run.match->assignment.values.size();
  for (const Listener::Filter& filter : listener.filters) {
    if (filter.value.kind != Expression::Kind::Variable || filter.value.index < shared) continue;
    OwnedValue& variable = run.variables[filter.value.index - shared];
    if (variable->isMissing()) variable = OwnedValue(arrival.event.field(filter.field));
  }
  if (listener.label) run.labels[*listener.label] = &arrival.event;
  run.repeats = 0;
  store_.lend(run);
  record(run, run.subject->automaton.steps().steps[listener.step], 0, &arrival.event);
  settle(run);
}

// Fires just one. If another is due too, its own entry in the queue brings another call.
void Stepper::fireTimer(Run& run) {
  for (const Step* timer : run.state->timers) {
    if (run.registers[timer->slot] != store_.now()) continue;
    if (timer->kind == Step::Kind::EnterWithin) {
      stop(run, {.reason = Reason::Deadline, .cause = &timer->quote});
    } else {
      record(run, *timer);
      settle(run);
    }
    return;
  }
}

void Stepper::takeChange(Run& run) {
  const Step* change = run.state->change;
  if (change == nullptr) return stopAtChange(run, run.match->stage - 1);
  record(run, *change);
  settle(run);
}

void Stepper::stopAtChange(Run& run, std::size_t stage) {
  stop(run, {.reason = Reason::Change, .cause = &run.subject->configurations[stage]});
}

}  // namespace termos
