// Agreement means little if the generated cases are idle or all alike.

#include <doctest/doctest.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "differential/compare.h"

namespace termos::reference {
namespace {

using Features = std::set<std::string>;

/// `words` names the enumerators in their order.
template <typename Enum>
std::string wordFor(Enum value, const std::vector<std::string>& words) {
  return words.at(static_cast<std::size_t>(value));
}

void collect(const syntax::Expression& expression, Features& features) {
  const std::string& name = expression.name.text;
  features.insert(wordFor(expression.kind, {"literal", "name", "variable", "access", "list", name, "unary" + name, name,
                                            "forall", "exists"}));
  for (const syntax::Expression& operand : expression.operands) collect(operand, features);
}

void collect(const syntax::Event& event, Features& features) {
  features.insert(wordFor(event.kind, {"message", "send", "receive", "action"}));
  if (event.receivers.size() > 1) features.insert("broadcast");
  if (event.where) features.insert("event-where");
  for (const syntax::Pattern& pattern : event.patterns) collect(pattern.value, features);
}

void collect(const syntax::Block& block, Features& features) {
  for (const syntax::Statement& statement : block) {
    const std::string word =
        wordFor(statement.kind, {"event", "receives", "change", "check", "await", "wait", "let", "par", "alt", "opt",
                                 "either", "consider", "without", "within", "repeat", "assert"});
    features.insert(word);
    if (!statement.over.empty()) features.insert(word + "-over");
    if (statement.unlessChange) features.insert("unless-change");
    if (word == "assert" && !statement.blocks.empty() && !statement.expressions.empty())
      features.insert("assert-within");
    for (const syntax::Event& event : statement.events) collect(event, features);
    for (const syntax::Expression& expression : statement.expressions) collect(expression, features);
    for (const syntax::Block& inner : statement.blocks) {
      collect(inner, features);
      for (const syntax::Statement& child : inner) {
        if (child.kind == syntax::Statement::Kind::Change) features.insert("change-in-" + word);
      }
    }
  }
}

void collect(const syntax::Scenario& scenario, Features& features) {
  collect(scenario.body, features);
  if (scenario.oncePer) features.insert(scenario.oncePer->period ? "once-per-for" : "once-per");
  if (scenario.configurations.empty()) features.insert("no-config");
  for (const syntax::Configuration& configuration : scenario.configurations) {
    for (const syntax::Constraint& constraint : configuration.constraints) {
      features.insert(wordFor(constraint.kind, {"link", "no-link", "attributes", "absent", "config-where"}));
      if (constraint.labels.size() > 1) features.insert("several-labels");
      if (constraint.labelVariable) features.insert("label-variable");
    }
  }
}

/// The constructs of a scenario count only if one of its runs got to the `assert`.
Features featuresOf(const Checked& checked, bool hasRanges) {
  Features features;
  const std::string prefix = isConnected(*checked.scenario) ? "" : "unconnected-";
  for (const Verdict& verdict : checked.verdicts) {
    const Match& match = checked.matches[verdict.match];
    features.insert(verdict.outcome + "-" + verdict.reason);
    if (verdict.time < match.times.back()) features.insert(prefix + "early-" + verdict.outcome);
    if (!verdict.reachedAssert) continue;
    features.insert(
        {"asserted", "stages-" + std::to_string(match.times.size()), "roles-" + std::to_string(match.cast.size())});
    if (verdict.start < match.times.back()) features.insert(prefix + "run-across-change");
    if (match.bridgesGap) features.insert(prefix + "bridged-gap");
    if (!match.values.empty()) features.insert(prefix + "config-values");
    if (checked.scenario->oncePer) features.insert(prefix + "once");
    if (hasRanges) features.insert(prefix + "ranges");
  }
  if (features.contains("asserted")) collect(*checked.scenario, features);
  return features;
}

constexpr const char* kWanted = R"(
  literal name variable access list forall exists unarynot unary- implies or xor and = <> != < <= > >= includes excludes
  includesAll excludesAll + - * / mod size union intersection difference abs min max has time peer distance neighbours
  message send receive action broadcast event-where receives change check await wait let par alt opt either consider
  without within repeat check-over par-over alt-over opt-over consider-over unless-change assert-within
  change-in-within change-in-consider once-per once-per-for
  no-config link no-link attributes absent config-where several-labels label-variable
  stages-1 stages-2 stages-3 stages-4 roles-1 roles-2 roles-3 roles-4
  pass-done fail-check fail-deadline fail-forbidden fail-change pending-end error-expression error-ambiguous
  inconclusive-check inconclusive-deadline inconclusive-forbidden inconclusive-change inconclusive-end
  early-error early-inconclusive run-across-change bridged-gap config-values once ranges
  unconnected-early-error unconnected-early-inconclusive unconnected-run-across-change unconnected-bridged-gap
  unconnected-config-values unconnected-once unconnected-ranges)";

TEST_CASE("the generated cases mostly give verdicts, and reach every construct, outcome and reason") {
  constexpr int kSeeds = 700;

  int scenarios = 0;
  int withVerdicts = 0;
  std::map<std::string, int> reached;
  for (int seed = 1; seed <= kSeeds; ++seed) {
    const Trial trial = prepare(generateCase(seed));

    for (std::size_t place = 0; place < trial.expected.size(); ++place) {
      ++scenarios;
      withVerdicts += trial.expected[place].verdicts.empty() ? 0 : 1;
      const bool hasRanges = !trial.loaded.scenarios[place].ranges.empty();
      for (const std::string& feature : featuresOf(trial.expected[place], hasRanges)) ++reached[feature];
    }
  }

  CHECK(withVerdicts >= scenarios * 60 / 100);
  CHECK(reached["asserted"] >= scenarios * 40 / 100);
  std::istringstream wanted(kWanted);
  for (std::string feature; wanted >> feature;) CHECK_MESSAGE(reached[feature] >= 3, feature);
}

}  // namespace
}  // namespace termos::reference
