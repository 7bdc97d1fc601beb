// Agreement means little if the generated cases are idle or all alike.

#include <doctest/doctest.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "checker/shares.h"
#include "differential/compare.h"

namespace termos::reference {
namespace {

using Features = std::set<std::string>;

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

constexpr const char* kWantedWithState = R"(
  select sum closure if row row-field keys nodes connected hops bearing inside sqrt floor sin cos define hiding-define
  config-row key-literal key-name key-variable key-computed row-in-first row-in-later row-of-link
  row-field-literal row-field-name row-field-variable row-field-computed
  update update-of-row update-of-position update-of-link update-in-either update-in-consider forbidden-update
  on-put on-put-for on-put-row on-put-row-for on-erase-row on-add on-add-for on-add-row on-add-row-for on-update
  opened-by-write unconnected-opened-by-write skipped-write after-the-input-fail after-the-input-pending
  several-shares waived waived-in-share share-exceeded share-kept absent bridged-gap unconnected-bridged-gap once ranges stages-3
  pass-done fail-check fail-deadline fail-forbidden fail-change error-expression error-ambiguous)";

/// `words` names the enumerators in their order.
template <typename Enum>
std::string wordFor(Enum value, const std::vector<std::string>& words) {
  return words.at(static_cast<std::size_t>(value));
}

void collect(const syntax::Expression& expression, Features& features) {
  const std::string& name = expression.name.text;
  features.insert(wordFor(expression.kind, {"literal", "name", "variable", "access", "list", name, "unary" + name, name,
                                            "forall", "exists", "select", "sum", "closure", "if", "row", "row-field"}));
  for (const syntax::Expression& operand : expression.operands) collect(operand, features);
}

bool isUpdate(const syntax::Event& event) { return event.kind == syntax::Event::Kind::Update; }

void collect(const syntax::Event& event, Features& features) {
  features.insert(wordFor(event.kind, {"message", "send", "receive", "action", "update"}));
  if (event.key) features.insert("update-of-row");
  if (isUpdate(event) && (event.name.text == "position" || event.name.text == "link")) {
    features.insert("update-of-" + event.name.text);
  }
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
    if (word == "without" && std::ranges::any_of(statement.events, isUpdate)) features.insert("forbidden-update");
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
        if (child.kind == syntax::Statement::Kind::Event && isUpdate(child.events[0]))
          features.insert("update-in-" + word);
      }
    }
  }
}

void collectRow(const syntax::Constraint& row, bool inFirst, Features& features) {
  const auto shapeOf = [](const syntax::Expression& value) {
    return value.kind <= syntax::Expression::Kind::Variable ? wordFor(value.kind, {"literal", "name", "variable"})
                                                            : "computed";
  };
  features.insert({"key-" + shapeOf(row.key->value), inFirst ? "row-in-first" : "row-in-later"});
  if (row.key->name.text == "link") features.insert("row-of-link");
  for (const syntax::Pattern& field : row.patterns) features.insert("row-field-" + shapeOf(field.value));
}

void collect(const syntax::File& file, Features& features) {
  for (const syntax::Function& define : file.functions) {
    if (!features.contains(define.name.text)) continue;
    features.insert(std::string(kWanted).find(" " + define.name.text + " ") == std::string::npos ? "define"
                                                                                                 : "hiding-define");
    collect(define.body, features);
  }
  for (const syntax::StateRule& rule : file.rules) {
    const std::string write = wordFor(rule.write, {"on-put", "on-add", "on-erase"}) + (rule.key ? "-row" : "");
    features.insert(write + (rule.lifetime ? "-for" : ""));
    if (isUpdate(rule.event)) features.insert("on-update");
  }
}

void collect(const syntax::Scenario& scenario, Features& features) {
  collect(scenario.body, features);
  if (scenario.oncePer) features.insert(scenario.oncePer->period ? "once-per-for" : "once-per");
  if (scenario.configurations.empty()) features.insert("no-config");
  for (const syntax::Configuration& configuration : scenario.configurations) {
    for (const syntax::Constraint& constraint : configuration.constraints) {
      features.insert(
          wordFor(constraint.kind, {"link", "no-link", "attributes", "absent", "config-where", "config-row"}));
      if (constraint.condition) collect(*constraint.condition, features);
      if (constraint.key) collectRow(constraint, &configuration == scenario.configurations.data(), features);
      if (constraint.labels.size() > 1) features.insert("several-labels");
      if (constraint.labelVariable) features.insert("label-variable");
    }
  }
}

/// The constructs of a scenario count only if one of its runs got to the `assert`.
Features featuresOf(const Checked& checked, const syntax::File& file, const Trace& trace) {
  Features features;
  const std::string prefix = isConnected(*checked.scenario) ? "" : "unconnected-";
  for (const Verdict& verdict : checked.verdicts) {
    const Match& match = checked.matches[verdict.match];
    features.insert(verdict.outcome + "-" + verdict.reason);
    if (verdict.time < match.times.back()) features.insert(prefix + "early-" + verdict.outcome);
    if (verdict.time > trace.back().time) features.insert("after-the-input-" + verdict.outcome);
    if (!verdict.reachedAssert) continue;
    if (std::ranges::count(trace, match.times.back(), &Event::time) == 0) features.insert(prefix + "opened-by-write");
    features.insert(
        {"asserted", "stages-" + std::to_string(match.times.size()), "roles-" + std::to_string(match.cast.size())});
    if (verdict.start < match.times.back()) features.insert(prefix + "run-across-change");
    if (match.bridgesGap) features.insert(prefix + "bridged-gap");
    if (!match.values.empty()) features.insert(prefix + "config-values");
    if (checked.scenario->oncePer) features.insert(prefix + "once");
    if (!file.links.empty()) features.insert(prefix + "ranges");
  }
  if (!checked.skippedWrites.empty()) features.insert("skipped-write");
  for (const Verdict& verdict : checked.verdicts) {
    if (verdict.outcome == "fail" && !verdict.waivers.empty())
      features.insert(checked.tolerated ? "waived-in-share" : "waived");
  }
  if (sharesOf(checked).size() > 1) features.insert("several-shares");
  if (checked.tolerated && std::ranges::count(checked.verdicts, "fail", &Verdict::outcome) > 0) {
    features.insert(isViolated(checked) ? "share-exceeded" : "share-kept");
  }
  if (!features.contains("asserted")) return features;
  collect(*checked.scenario, features);
  collect(file, features);
  return features;
}

void checkReach(int firstSeed, int lastSeed, int percentWithVerdicts, const char* wantedFeatures) {
  int scenarios = 0;
  int withVerdicts = 0;
  std::map<std::string, int> reached;
  for (int seed = firstSeed; seed <= lastSeed; ++seed) {
    const Case generated = generateCase(seed);
    const Trial trial = prepare(generated);
    auto checked = trial.expected.begin();
    for (const syntax::File& file : trial.files) {
      for (const auto end = checked + std::ssize(file.scenarios); checked != end; ++checked) {
        ++scenarios;
        withVerdicts += checked->verdicts.empty() ? 0 : 1;
        for (const std::string& feature : featuresOf(*checked, file, generated.trace)) ++reached[feature];
      }
    }
  }

  CHECK(withVerdicts >= scenarios * percentWithVerdicts / 100);
  CHECK(reached["asserted"] >= scenarios * 40 / 100);
  std::istringstream wanted(wantedFeatures);
  for (std::string feature; wanted >> feature;) CHECK_MESSAGE(reached[feature] >= 3, feature);
}

TEST_CASE("the generated cases mostly give verdicts, and reach every construct, outcome and reason") {
  checkReach(1, 700, /*percentWithVerdicts=*/60, kWanted);
}

TEST_CASE("so do the cases with tables, defines, zones, updates, rules and shares") {
  checkReach(3301, 4400, /*percentWithVerdicts=*/50, kWantedWithState);
}

}  // namespace
}  // namespace termos::reference
