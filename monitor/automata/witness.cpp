#include "automata/witness.h"

#include <algorithm>

namespace termos {
namespace {

KeptEvent keep(const Event* event) { return event != nullptr ? KeptEvent(*event) : KeptEvent(); }

bool namesMember(const Formula& formula) {
  return formula.kind == Expression::Kind::Member || std::ranges::any_of(formula.operands, namesMember);
}

/// Collects the values of the parts of a predicate that a reader cannot see in its text.
class PartCollector {
 public:
  PartCollector(Subject& subject, const Scope& scope, std::vector<NamedValue>& parts)
      : subject_(subject), scope_(scope), parts_(parts) {}

  void visitOperands(const Formula& formula) {
    if (formula.kind == Expression::Kind::Attribute || formula.kind == Expression::Kind::HasAttribute) return;
    for (const Formula& operand : formula.operands) {
      record(operand);
      visitOperands(operand);
    }
  }

  void record(const Formula& formula) {
    constexpr std::size_t kMostParts = 24;
    const bool obvious = formula.kind == Expression::Kind::Constant || formula.kind == Expression::Kind::RoleId;
    const bool quantifies = formula.kind == Expression::Kind::ForAll || formula.kind == Expression::Kind::Exists;
    if (obvious || parts_.size() >= kMostParts || (namesMember(formula) && !(quantifies && formula.index == 0))) return;
    std::string text = quote(subject_.scenario, formula.span);
    if (std::ranges::count(parts_, text, &NamedValue::name) > 0) return;
    // A part that `and` or `or` never reached may have no value.
    const Value value = subject_.evaluator.evaluate(formula, scope_);
    if (!value.isMissing()) parts_.push_back({std::move(text), OwnedValue(value)});
  }

 private:
  Subject& subject_;
  const Scope& scope_;
  std::vector<NamedValue>& parts_;
};

std::vector<Witness::Window> windowsOf(const Run& run, const Stop& stop, Time opened) {
  const Scenario& scenario = run.subject->scenario;
  const Match& match = *run.match;
  std::vector<Witness::Window> windows;
  for (std::size_t stage = 0; stage <= match.stage; ++stage) {
    const Time from = stage > 0 ? match.changes[stage - 1] : opened;
    if (stage > 0) windows.back().to = from;
    windows.push_back({scenario.configurations[scenario.sequence[stage].configuration].name, from});
  }
  if (stop.reason == Reason::Change && stop.time > windows.back().from) windows.back().to = stop.time;
  return windows;
}

}  // namespace

std::vector<NamedValue> nameValues(const Scenario& scenario, const Assignment& assignment) {
  std::vector<NamedValue> values;
  for (std::size_t i = 0; i < assignment.values.size(); ++i)
    values.push_back({scenario.variables[i], assignment.values[i]});
  return values;
}

Witness buildWitness(const Run& run, const Stop& stop, const Assignment& assignment, Time opened) {
  Subject& subject = *run.subject;
  const Steps& steps = subject.automaton.steps();
  Witness witness{.windows = windowsOf(run, stop, opened),
                  .values = nameValues(subject.scenario, assignment),
                  .detail = stop.error != nullptr ? *stop.error : "",
                  .event = keep(stop.event)};
  for (std::size_t i = 0; i < run.variables.size(); ++i) {
    if (run.variables[i]->isMissing()) continue;
    witness.values.push_back({subject.scenario.variables[assignment.values.size() + i], run.variables[i]});
  }
  for (const Footprint& print : run.trail) {
    witness.taken.push_back({print.step, print.operand, print.time, steps.steps[print.step].quote, keep(print.event)});
  }
  if (stop.reason != Reason::Check && stop.reason != Reason::Expression) {
    for (const Step* step : run.state->enabled) witness.awaited.push_back(step->quote);
  }
  if (stop.cause != nullptr) witness.cause = *stop.cause;
  if (stop.falseCheck != nullptr) {
    const Scope scope = run.scopeIn(assignment);
    PartCollector(subject, scope, witness.parts).visitOperands(stop.falseCheck->formulas.front());
  }
  return witness;
}

}  // namespace termos
