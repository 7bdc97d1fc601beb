#include "engine/file_rules.h"

#include <fmt/core.h>

namespace termos {
namespace {

std::vector<NameId> attributeTotals(Names& names) {
  std::vector<NameId> totals;
  for (const std::string& name : names.totals(std::nullopt)) totals.push_back(names.attribute(name));
  return totals;
}

}  // namespace

FileRules::FileRules(std::size_t number, const Scenario& first, Symbols& symbols, State& state, EngineGauge& gauge)
    : number_(number),
      rules_(first.rules.get()),
      names_(first, symbols),
      plans_(compileRules(first, names_)),
      updates_(symbols, state),
      evaluator_(provide(first, symbols, state, gauge)),
      written_(state, attributeTotals(names_)),
      errors_(plans_.size()) {
  for (const StateRule& rule : *rules_) unbound_.resize(std::max(unbound_.size(), rule.variableCount));
}

World FileRules::provide(const Scenario& first, Symbols& symbols, State& state, EngineGauge& gauge) {
  Needs needs(first, symbols, state);
  for (const RulePlan& plan : plans_) {
    for (const Reads* reads : {&plan.listener.reads, &plan.reads}) {
      needs.add(*reads);
      updates_.listenFor(plan.listener, reads->fields, names_, needs);
    }
    if (plan.table != NameId::None) needs.addTable(plan.table, false);
  }
  return needs.world(needs.links(), paths_, gauge);
}

void FileRules::update(Time now) {
  paths_.refresh();
  updates_.find(now);
}

void FileRules::routeUpdates() {
  for (const Updates::Update* update : updates_.take()) route(update->event, update->node);
  updates_.forget();
}

std::optional<WrittenState::Write> FileRules::evaluate(const RulePlan& plan, const Scope& scope, std::string& error) {
  const auto refuse = [&](Value value, std::string_view wanted) {
    error = value.isMissing() ? evaluator_.error() : fmt::format("expected {}, found {}", wanted, formatValue(value));
    return std::nullopt;
  };
  WrittenState::Write write{&plan, scope.assignment.nodes[0]};
  if (plan.table != NameId::None) {
    write.key = OwnedValue(evaluator_.evaluate(plan.key, scope));
    if (write.key->isMissing() || write.key->kind() == Value::Kind::Set) return refuse(*write.key, "a key");
  }
  for (const RulePlan::Written& written : plan.values) {
    const Value value = *write.values.emplace_back(evaluator_.evaluate(written.value, scope));
    if (plan.rule->write == StateRule::Write::Add ? !value.isNumber() : value.isMissing())
      return refuse(value, "a number");
  }
  if (plan.lifetime) {
    write.ends = evaluator_.dueTime(*plan.lifetime, scope, scope.event->time + 1);
    if (!write.ends) return refuse({}, "");
  }
  return write;
}

void FileRules::route(const Event& event, Node node) {
  subject_.nodes[0] = node;
  const Event* const label = &event;
  for (std::size_t number = 0; number < plans_.size(); ++number) {
    const RulePlan& plan = plans_[number];
    if (plan.listener.name != event.name || plan.listener.kind != event.kind) continue;
    evaluator_.world().gauge.show(number_);
    const Scope scope{subject_, unbound_.data(), &label, &plan.listener, &event};
    const std::optional<bool> passes = evaluator_.passesFilters(scope);
    if (passes == false) continue;
    std::string error = passes ? "" : evaluator_.error();
    if (auto write = passes ? evaluate(plan, scope, error) : std::nullopt) {
      written_.order(std::move(*write), event.time + 1);
    } else if (errors_[number].count++ == 0) {
      errors_[number] = {HiddenError::Effect::NoWrite, plan.quote, 1, event.time, event.node, error,
                         plan.rule->event.name};
    }
  }
}

void FileRules::addErrors(std::vector<Tally>& tallies) const {
  for (const HiddenError& error : errors_) {
    if (error.count > 0) tallies[number_].hiddenErrors.push_back(error);
  }
}

}  // namespace termos
