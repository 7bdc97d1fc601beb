#include "automata/witness.h"

#include <algorithm>

#include "automata/evidence.h"

namespace termos {
namespace {

/// An attribute's update carries what any scenario of the shard reads. A witness shows only what its own reads, so
/// that it is the same whichever others are loaded.
KeptEvent keep(const Event* event, const Subject& subject) {
  if (event == nullptr) return {};
  if (isStepEvent(event->kind)) return KeptEvent(*event);
  std::vector<Field> fields;
  if (event->kind == EventKind::Update) {
    for (const NameId name : subject.updateFields) fields.push_back({name, event->field(name)});
  } else {
    fields.assign(event->fields.begin(), event->fields.end());
  }
  std::erase_if(fields, [](const Field& field) { return field.value.isMissing() || overflows(field.value); });
  Event shown = *event;
  shown.fields = fields;
  return KeptEvent(shown);
}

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

std::vector<NamedValue> boundValues(const Run& run, const Assignment& assignment) {
  const Scenario& scenario = run.subject->scenario;
  std::vector<NamedValue> values = nameValues(scenario, assignment);
  for (std::size_t i = 0; i < run.variables.size(); ++i) {
    if (!run.variables[i]->isMissing())
      values.push_back({scenario.variables[assignment.values.size() + i], run.variables[i]});
  }
  return values;
}

std::vector<Quote> awaitedAt(const Run& run, const Stop& stop) {
  std::vector<Quote> awaited;
  if (stop.reason == Reason::Check || stop.reason == Reason::Expression) return awaited;
  for (const Step* step : run.state->enabled) awaited.push_back(step->quote);
  return awaited;
}

Witness buildWitness(const Run& run, const Stop& stop, const Assignment& assignment, Time opened) {
  Subject& subject = *run.subject;
  const Steps& steps = subject.automaton.steps();
  Witness witness{.windows = windowsOf(run, stop, opened),
                  .values = boundValues(run, assignment),
                  .awaited = awaitedAt(run, stop),
                  .detail = stop.error != nullptr ? *stop.error : "",
                  .event = keep(stop.event, subject)};
  for (const Footprint& print : run.trail) {
    witness.taken.push_back(
        {print.step, print.operand, print.time, steps.steps[print.step].quote, keep(print.event, subject)});
  }
  if (stop.cause != nullptr) witness.cause = *stop.cause;
  if (stop.falseCheck != nullptr) {
    const Scope scope = run.scopeIn(assignment);
    Evidence(subject.scenario, subject.evaluator, scope, witness).ofCheck(stop.falseCheck->formulas.front());
  }
  return witness;
}

}  // namespace termos
