#include "plan/automaton.h"

#include <algorithm>

namespace termos {
namespace {

void mark(std::vector<bool>& done, StepRange range, bool value) {
  std::fill(done.begin() + range.first, done.begin() + range.last, value);
}

}  // namespace

Automaton::Automaton(const Scenario& scenario, Symbols& symbols)
    : steps_(compileSteps(scenario, symbols)),
      initial_(&stateOf(std::vector<bool>(steps_.steps.size()))),
      start_(initial_) {
  for (std::size_t i = 0; i < scenario.leadingChanges; ++i) start_ = &next(*start_, *start_->change);
  // The static checks leave only entries and exits here. Empty copies of a `repeat` are all alike: kLeave skips them.
  while (scenario.startedByEvents && !start_->immediate.empty()) start_ = &next(*start_, *start_->immediate.front());
}

const AutomatonState& Automaton::explore(const AutomatonState& state, const Step& step, std::uint32_t operand) {
  std::vector<bool> done = state.done;
  done[step.id] = true;
  if (step.kind == Step::Kind::Choose) {
    for (std::uint32_t other = 0; other < step.operands.size(); ++other) {
      if (other != operand) mark(done, step.operands[other], true);
    }
  } else if (step.kind == Step::Kind::EndCopy && operand == kAgain) {
    mark(done, {step.partner + 1, step.id + 1}, false);
  } else if (step.picksIn) {
    for (const StepRange range : steps_.steps[*step.picksIn].operands) {
      if (step.id < range.first || step.id >= range.last) mark(done, range, true);
    }
  }
  const AutomatonState& target = stateOf(done);
  state.known.push_back({step.id, operand, &target});
  return target;
}

const AutomatonState& Automaton::stateOf(const std::vector<bool>& done) {
  const auto [entry, isNew] = states_.try_emplace(done);
  if (isNew) {
    entry->second.done = done;
    describe(entry->second);
  }
  return entry->second;
}

void Automaton::describe(AutomatonState& state) const {
  if (state.done[steps_.steps[steps_.assertion].partner]) {
    state.kind = AutomatonState::Kind::Stringent;
    return;
  }
  state.kind = state.done[steps_.assertion] ? AutomatonState::Kind::Reject : AutomatonState::Kind::Trivial;
  for (const StepId id : steps_.order.enabledAfter(state.done)) {
    const Step& step = steps_.steps[id];
    state.enabled.push_back(&step);
    if (step.kind == Step::Kind::Event) {
      state.listeners.push_back(&steps_.listeners[step.listeners.front()]);
    } else if (step.kind == Step::Kind::Change) {
      state.change = &step;
    } else if (step.kind == Step::Kind::Expire) {
      state.timers.push_back(&step);
    } else {
      state.immediate.push_back(&step);
    }
  }
  for (const Step& entry : steps_.steps) {
    if (entry.operands.empty() || !state.done[entry.id] || state.done[entry.partner]) continue;
    if (entry.kind == Step::Kind::EnterWithin) state.timers.push_back(&entry);
    for (const std::uint32_t listener : entry.listeners) state.listeners.push_back(&steps_.listeners[listener]);
  }
}

void Automaton::forgetAllBut(const absl::flat_hash_set<const AutomatonState*>& inUse) {
  std::erase_if(states_, [&](const auto& entry) {
    const AutomatonState* state = &entry.second;
    state->known.clear();
    return state != initial_ && state != start_ && !inUse.contains(state);
  });
}

}  // namespace termos
