#include "plan/rules.h"

namespace termos {

std::vector<RulePlan> compileRules(const Scenario& scenario, Names& names) {
  std::vector<RulePlan> plans;
  for (const StateRule& rule : *scenario.rules) {
    RulePlan& plan = plans.emplace_back(RulePlan{&rule, compileListener(rule.event, scenario, names)});
    plan.quote = {rule.span.line, quote(scenario, rule.span)};
    const auto compile = [&](const Expression& expression) {
      Formula formula = compileFormula(expression, names);
      plan.reads.add(formula);
      return formula;
    };
    if (rule.key) {
      plan.table = names.table(rule.key->name);
      plan.key = compile(rule.key->value);
      for (const std::string& field : names.totals(rule.key->name)) plan.totals.push_back(names.word(field));
    }
    for (const Pattern& value : rule.values) {
      plan.values.push_back({rule.key ? names.word(value.name) : names.attribute(value.name), compile(value.value)});
    }
    if (rule.lifetime) plan.lifetime = compile(*rule.lifetime);
  }
  return plans;
}

}  // namespace termos
