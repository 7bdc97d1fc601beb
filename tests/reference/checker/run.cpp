#include "checker/run.h"

#include <algorithm>
#include <tuple>

#include "checker/arithmetic.h"
#include "checker/patterns.h"

namespace termos::reference {
namespace {

using StatementKind = syntax::Statement::Kind;

}  // namespace

Run::Run(const std::vector<Step>& steps, Environment environment, Nanoseconds now)
    : steps_(&steps),
      environment_(std::move(environment)),
      start_(now),
      now_(now),
      states_(steps.size(), State::Waiting),
      events_(steps.size()) {}

bool Run::isEnabled(std::size_t step) const {
  return states_[step] == State::Waiting && std::ranges::none_of((*steps_)[step].after, [&](std::size_t other) {
           return states_[other] == State::Waiting;
         });
}

bool Run::isInside(std::size_t entry) const {
  const Step& step = (*steps_)[entry];
  return step.kind == Step::Kind::Entry && states_[entry] == State::Taken && states_[step.partner] == State::Waiting;
}

Environment Run::environmentAt(std::size_t step) const {
  Environment environment = environment_;
  for (const auto& [label, named] : (*steps_)[step].labels) {
    if (events_[named] != nullptr) environment.labels[label] = events_[named];
  }
  return environment;
}

Value Run::valueAt(std::size_t step, std::size_t expression) const {
  return evaluate((*steps_)[step].statement->expressions.at(expression), environmentAt(step));
}

std::vector<std::pair<const syntax::Statement*, const Event*>> Run::takenEvents() const {
  std::vector<std::pair<const syntax::Statement*, const Event*>> taken;
  for (std::size_t step = 0; step < events_.size(); ++step) {
    const Step& own = (*steps_)[step];
    if (own.kind == Step::Kind::Event && events_[step] != nullptr) taken.emplace_back(own.statement, events_[step]);
  }
  return taken;
}

void Run::stop(const std::string& reason) {
  if (reason_.empty()) reason_ = reason;
}

void Run::settle() {
  try {
    for (std::size_t step = 0; step < states_.size() && reason_.empty();) {
      step = isEnabled(step) && advance(step) ? 0 : step + 1;
    }
  } catch (const EvaluationError&) {
    stop("expression");
  }
}

/// Takes an enabled step if it needs no event, timer or change of configuration.
bool Run::advance(std::size_t step) {
  const Step::Kind kind = (*steps_)[step].kind;
  const syntax::Statement& statement = *(*steps_)[step].statement;
  if (kind == Step::Kind::Entry) {
    enter(step);
  } else if (kind == Step::Kind::Exit) {
    for (const auto& [entry, due] : due_) {
      const bool endsHere = isInside(entry) && (*steps_)[entry].partner == step;
      if (endsHere && assertion_ != nullptr) slack_ = std::min(slack_.value_or(due - now_), due - now_);
    }
    if (statement.kind == StatementKind::Assert) stop("done");
  } else if (statement.kind == StatementKind::Check) {
    check(step);
  } else if (statement.kind == StatementKind::Let) {
    environment_.variables.insert_or_assign(statement.name.text, valueAt(step));
  } else if (statement.kind == StatementKind::Await) {
    // Its value can only change with the topology, so looking more often than at each instant does no harm.
    if (!asBoolean(valueAt(step))) return false;
  } else {
    if (statement.kind == StatementKind::Wait && !due_.contains(step)) setTimer(step);
    return false;
  }
  take(step);
  return true;
}

void Run::enter(std::size_t step) {
  const syntax::Statement& statement = *(*steps_)[step].statement;
  if (statement.kind == StatementKind::Alt || statement.kind == StatementKind::Opt) {
    std::size_t operand = 0;
    while (operand < statement.expressions.size() && !asBoolean(valueAt(step, operand))) ++operand;
    keepOnly(step, operand);
  } else if (statement.kind == StatementKind::Within) {
    setTimer(step);
  } else if (statement.kind == StatementKind::Assert) {
    assertion_ = &statement;
    assertStart_ = now_;
    if (statement.blocks.empty()) {
      check(step);
    } else if (!statement.expressions.empty()) {
      setTimer(step);
    }
  }
}

void Run::check(std::size_t step) {
  if (!asBoolean(valueAt(step))) stop("check");
}

void Run::setTimer(std::size_t step) { due_[step] = dueTime(now_, valueAt(step)); }

void Run::take(std::size_t step) {
  states_[step] = State::Taken;
  for (std::size_t entry = 0; entry < step; ++entry) {
    if ((*steps_)[entry].statement->kind != StatementKind::Either) continue;
    const std::vector<StepRange>& operands = (*steps_)[entry].operands;
    for (std::size_t operand = 0; operand < operands.size(); ++operand) {
      if (operands[operand].first == step) keepOnly(entry, operand);
    }
  }
}

void Run::keepOnly(std::size_t entry, std::size_t operand) {
  const std::vector<StepRange>& operands = (*steps_)[entry].operands;
  for (std::size_t other = 0; other < operands.size(); ++other) {
    if (other == operand) continue;
    for (std::size_t step = operands[other].first; step < operands[other].last; ++step) states_[step] = State::Dropped;
  }
}

std::optional<std::size_t> Run::nextTimer() const {
  std::set<std::tuple<Nanoseconds, bool, std::size_t>> timers;
  for (const auto& [step, due] : due_) {
    const bool isDeadline = isInside(step);
    if (isDeadline || states_[step] == State::Waiting) timers.emplace(due, isDeadline, step);
  }
  if (timers.empty()) return std::nullopt;
  return std::get<2>(*timers.begin());
}

void Run::fireTimersUpTo(Nanoseconds time) {
  while (reason_.empty()) {
    const std::optional<std::size_t> step = nextTimer();
    if (!step || due_.at(*step) > time) return;
    now_ = due_.at(*step);
    if (isInside(*step)) {
      stop("deadline");
    } else {
      take(*step);
      settle();
    }
  }
}

void Run::moveTo(Nanoseconds time, const Topology& topology) {
  if (!reason_.empty()) return;
  now_ = time;
  environment_.topology = &topology;
}

void Run::changeConfiguration() {
  for (std::size_t step = 0; step < states_.size(); ++step) {
    if ((*steps_)[step].statement->kind != StatementKind::Change || !isEnabled(step)) continue;
    take(step);
    return;
  }
  stop("change");
}

/// The variables as they would be if the event were taken.
std::optional<Values> Run::fits(const syntax::Event& form, std::size_t step, const Event& event) const {
  if (event.name != form.name.text) return std::nullopt;  // Only to save copying the environment.
  Environment environment = environmentAt(step);
  if (!matchForm(form, event, environment)) return std::nullopt;
  return environment.variables;
}

std::optional<Values> Run::accepts(std::size_t step, const Event& event) const {
  const Step& wanted = (*steps_)[step];
  if (wanted.kind == Step::Kind::Event) return fits(wanted.statement->events.at(0), step, event);
  if (wanted.kind != Step::Kind::Receive) return std::nullopt;
  const Event& send = *events_[wanted.partner];
  if (event.kind != Event::Kind::Receive || event.node != environment_.cast->at(*wanted.roles.begin()) ||
      event.name != send.name || event.id != send.id || event.peer.value_or(send.node) != send.node) {
    return std::nullopt;
  }
  return environment_.variables;
}

bool Run::forbids(std::size_t entry, const Event& event) const {
  const Step& step = (*steps_)[entry];
  const auto isAt = [&](const std::string& role) { return environment_.cast->at(role) == event.node; };
  if (step.statement->kind == StatementKind::Consider) {
    return isMessageOrAction(event) && std::ranges::count(step.statement->names, event.name, &syntax::Name::text) > 0 &&
           std::ranges::any_of(step.roles, isAt);
  }
  // Counting evaluates every form, so that an error in one outranks a match of another.
  return std::ranges::count_if(step.statement->events,
                               [&](const syntax::Event& form) { return fits(form, entry, event).has_value(); }) > 0;
}

Run::Reaction Run::offer(const Event& event) {
  if (!reason_.empty()) return Reaction::None;
  std::map<std::size_t, Values> takers;
  try {
    for (std::size_t step = 0; step < states_.size(); ++step) {
      if (!isEnabled(step)) continue;
      if (const std::optional<Values> variables = accepts(step, event)) takers[step] = *variables;
    }
  } catch (const EvaluationError&) {
    stop("expression");
  }
  if (takers.size() > 1) stop("ambiguous");
  if (!reason_.empty()) return Reaction::StepError;

  if (!takers.empty()) {
    const auto& [step, variables] = *takers.begin();
    environment_.variables = variables;
    events_[step] = &event;
    take(step);
    return Reaction::Taken;
  }
  try {
    bool forbidden = false;
    for (std::size_t entry = 0; entry < states_.size(); ++entry) forbidden |= isInside(entry) && forbids(entry, event);
    if (forbidden) stop("forbidden");
  } catch (const EvaluationError&) {
    stop("expression");
  }
  return Reaction::None;
}

}  // namespace termos::reference
