#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "differential/observe.h"
#include "generator/random.h"
#include "language/walk.h"
#include "models.h"
#include "support/process.h"
#include "support/scenario_text.h"

namespace termos::testing {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> scenarioFilesIn(const std::string& folder) {
  std::set<fs::path> files;
  for (const fs::path& path : fs::recursive_directory_iterator(sourcePath(folder))) {
    if (path.extension() == ".termos") files.insert(path);
  }
  REQUIRE(!files.empty());
  return files;
}

// All that the engine is given of a scenario, but for places in the text. Two that read alike here give the same
// verdicts on every trace.

std::string meaningOf(const Expression& expression) {
  std::string text =
      fmt::format("({} {} {} {} {}", static_cast<int>(expression.kind), static_cast<int>(expression.operation),
                  expression.index, expression.name, formatValue(*expression.constant));
  text += expression.table;
  for (const Corner& corner : expression.corners) text += fmt::format(" {},{}", corner.x, corner.y);
  for (const Expression& each : expression.operands) text += meaningOf(each);
  return text + ")";
}

std::string meaningOf(const Pattern& pattern) {
  return fmt::format("{} {} {}", pattern.name, pattern.simple, meaningOf(pattern.value));
}

std::string meaningOf(const EventForm& event) {
  std::string text =
      fmt::format("[{} {} {} {} {} {}]", static_cast<int>(event.kind), event.role, fmt::join(event.receivers, ","),
                  event.name, event.label.value_or(~0U), event.where ? meaningOf(*event.where) : "");
  for (const Pattern* pattern : patternsOf(event)) text += meaningOf(*pattern);
  return text;
}

std::string meaningOf(const StateRule& rule) {
  std::string text = fmt::format("{} {} {} {}", meaningOf(rule.event), static_cast<int>(rule.write),
                                 rule.key ? meaningOf(*rule.key) : "", rule.lifetime ? meaningOf(*rule.lifetime) : "");
  for (const Pattern& value : rule.values) text += meaningOf(value);
  return text + "\n";
}

std::string meaningOf(const Block& block) {
  std::string text;
  for (const Statement& step : block) {
    text += fmt::format("{} {} {} {} {} {} {}", static_cast<int>(step.kind), step.roles, step.role, step.index,
                        step.count, step.unlessChange, fmt::join(step.names, ","));
    for (const EventForm& event : step.events) text += meaningOf(event);
    for (const Expression& expression : step.expressions) text += meaningOf(expression);
    for (const Block& inner : step.blocks) text += "{\n" + meaningOf(inner) + "}";
    text += "\n";
  }
  return text;
}

std::string meaningOf(const Scenario& scenario) {
  std::string text =
      fmt::format("{} {} {} {} {} {}\n", scenario.name, scenario.description, static_cast<int>(scenario.kind),
                  fmt::join(scenario.roles, ","), fmt::join(scenario.variables, ","), fmt::join(scenario.labels, ","));
  for (const LinkRange& range : scenario.ranges) text += fmt::format("{} {}\n", range.label, range.metres);
  for (const Stage& stage : scenario.sequence) {
    const Configuration& configuration = scenario.configurations[stage.configuration];
    std::multiset<std::string> constraints;
    for (const Constraint& each : configuration.constraints) {
      std::string patterns;
      for (const Pattern* pattern : patternsOf(each)) patterns += meaningOf(*pattern);
      constraints.insert(fmt::format("{} {} {} {} {} {} {}", static_cast<int>(each.kind), each.role, each.other,
                                     fmt::join(each.labels, "|"), each.labelVariable.value_or(~0U), patterns,
                                     meaningOf(each.condition)));
    }
    text += fmt::format("{} {} {}\n", configuration.name, stage.gap.value_or(-1), fmt::join(constraints, "\n"));
  }
  if (scenario.oncePer) {
    text += fmt::format("{} {}\n", fmt::join(scenario.oncePer->variables, ","), scenario.oncePer->period.value_or(-1));
  }
  if (scenario.tolerance) {
    text += fmt::format("tolerate {}", scenario.tolerance->share);
    for (const Expression& group : scenario.tolerance->per) text += meaningOf(group);
  }
  if (scenario.rules) {
    for (const StateRule& rule : *scenario.rules) text += meaningOf(rule);
  }
  return text + meaningOf(scenario.body);
}

std::vector<Scenario> scenariosIn(const fs::path& file) {
  LoadedScenarios loaded =
      loadScenarios({readSourceFile(file)}, {}, {}, {UseFinder(fs::path(sourcePath("scenarios")))});
  REQUIRE_MESSAGE(!loaded.refused(), render(loaded.diagnostics));
  return std::move(loaded.scenarios);
}

std::string meaningOf(const std::vector<Scenario>& scenarios) {
  std::string meaning;
  for (const Scenario& scenario : scenarios) meaning += meaningOf(scenario);
  return meaning;
}

/// Four nodes that wander and babble in the words of these scenarios.
std::string babbleFor(const std::vector<Scenario>& scenarios) {
  std::set<std::string> names = {"idle"};
  std::set<std::string> fields = {"type"};
  const auto harvest = [&](const Expression& expression) {
    forEachPart(expression, [&](const Expression& part) { fields.insert(part.name); });
  };
  for (const Scenario& scenario : scenarios) {
    for (const Configuration& configuration : scenario.configurations) {
      for (const Constraint& constraint : configuration.constraints) {
        fields.insert(constraint.pattern.name);
        if (constraint.kind == Constraint::Kind::Row) names.insert(constraint.key.name);
        for (const Pattern& pattern : constraint.fields) fields.insert(pattern.name);
        harvest(constraint.condition);
      }
    }
    forEachStatement(scenario.body, [&](const Statement& step) {
      std::ranges::for_each(step.expressions, harvest);
      for (const EventForm& event : step.events) {
        names.insert(event.name);
        for (const Pattern& pattern : event.patterns) fields.insert(pattern.name);
        if (event.where) harvest(*event.where);
      }
    });
  }
  for (const char* reserved : {"", "x", "y", "z"}) fields.erase(reserved);
  reference::Random random(1);
  std::string trace;
  for (int i = 0; i < 1500; ++i) {
    std::vector<std::string> values;
    for (const std::string& field : fields) {
      values.push_back(
          fmt::format("\"{}\":{}", field, random.word({"1", "1", "1", "2", "2", "-40", "[1,2]", "true", "\"rsu\""})));
    }
    const std::string kind = random.word({"position", "send", "receive", "action", "put"});
    const int node = random.between(1, 4);
    const std::string name = random.pick(names);
    trace += fmt::format(R"({{"t":{}e-2,"event":"{}","node":{},"name":"{}","key":{},"x":{},"y":0,"{}":{{{}}}}})", i,
                         kind, node, name, random.between(1, 4), random.between(0, 300),
                         kind == "position" ? "attrs" : "fields", fmt::join(values, ","));
    trace += "\n";
  }
  return trace + R"({"t":100,"event":"tick"})";
}

/// Without the witnesses, which quote lines of the text.
std::string verdictsOf(const std::string& scenario, const std::string& trace) {
  const Finished replay = runTermos({"replay", scenario, "--trace", trace, "--all", "--verdicts", "-"});
  REQUIRE_MESSAGE(replay.status != 2, replay.err);
  return query(replay.out, "[.scenario, .verdict, .reason, .start, .t, .roles]");
}

/// A rule may need more than `trace` gives. Then the tests that are stored beside it must pass on what came back.
void checkRoundTrip(const fs::path& file, const std::string& trace) {
  const TemporaryFolder folder;
  const Finished out = runTermos({"export", file, "-o", folder / "model.uml"});
  REQUIRE_MESSAGE(out.status == 0, out.err);
  const Finished back = runTermos({"import", folder / "model.uml", "-o", folder / "back.termos"});
  REQUIRE_MESSAGE(back.status == 0, back.err);
  CHECK_FALSE(contains(back.err, "note:"));
  CHECK(meaningOf(scenariosIn(folder / "back.termos")) == meaningOf(scenariosIn(file)));
  const std::string expected = verdictsOf(file, trace);
  CHECK(verdictsOf(folder / "back.termos", trace) == expected);
  if (!expected.empty()) return;
  fs::copy_file(fs::path(file).replace_extension(".test"), folder / "back.test");
  const Finished stored = runTermos({"test", folder / "back.test"});
  CHECK_MESSAGE(stored.status == 0, stored.out, stored.err);
}

TEST_CASE("every shipped scenario gives the same verdicts after export and import") {
  for (const fs::path& file : scenarioFilesIn("scenarios")) {
    CAPTURE(file);
    const TemporaryFolder folder;
    const std::vector<Scenario> scenarios = scenariosIn(file);
    if (!scenarios.empty()) checkRoundTrip(file, folder.write("babble.jsonl", babbleFor(scenarios)));
  }
}

TEST_CASE("every conformance case gives the same verdicts after export and import") {
  for (const fs::path& file : scenarioFilesIn("tests/conformance/cases")) {
    CAPTURE(file);
    checkRoundTrip(file, file.parent_path() / "trace.jsonl");
  }
}

TEST_CASE("used files, defines, zones, rules, rows, updates and shares come back") {
  const TemporaryFolder folder;
  folder.write("lib/common.termos", R"(param W = 50  link radio <= W * 5
zone Z = (0, 0), (W * 2,  # a comment
                  0), (0, W)
define via(n, d) = closure x from n : if has(x.route[d]) then x.route[d].next else []
on m = n updates "odd name"[$k] where has(m.f)  # a comment
   put n.seen[$k](f = m.f) for 1h)");
  const std::string file = folder.write("main.termos", R"(on n does reset  erase n.seen[1]
use "lib/common.termos"
on n does go  add n(count = 1)
scenario s {
  roles route, b
  config A { route(lane = $l)  route.route[$d](metric = $m, next = b)  b.seen[$l]  b(load = $m + 1) }
  config B { b(goal = $g)  b.route[$g]  where via(b, $g) includes b or inside(b, Z) }
  change B
  assert true
}
scenario t {
  roles a
  tolerate 1 / 8 per a, $k
  a updates seen[$k]
  without a updates position { a does go }
  assert a.count = 0
})");
  checkRoundTrip(
      file, folder.write("trace.jsonl", R"({"t":0,"event":"put","node":"p","name":"odd name","key":1,"fields":{"f":2}}
{"t":1,"event":"action","node":"p","name":"go"})"));
}

TEST_CASE("names and texts that XML or a diagram would take for something else come back as they were") {
  const std::string text = R"termos(param else = true
link "a <b> & \"c\"" <= 5
scenario größe "two\nlines\t<&> ]]> \\" {
  roles né, link
  config C { né -- link : "a <b> & \"c\""  né(" odd " = "  ")  where né.x < 3 }
  né -> link : "ask(it)"("a b" = "#", n = 1 +  # a comment
                                           2)
  consider " ", "ask(it)" { alt (else) { né does " " } else {} }
  par over né { without link does stop { né does go } } and {}
  assert true
})termos";
  const uml::Imported back = imported(exported(text));
  CHECK(back.findings.empty());
  CHECK(meaningOf(loadScenarioText(back.text)) == meaningOf(loadScenarioText(text)));
  CHECK(imported(exported(back.text)).text == back.text);
}

void checkGeneratedCases(std::uint64_t first, std::uint64_t last) {
  std::size_t verdicts = 0;
  for (std::uint64_t seed = first; seed <= last; ++seed) {
    const reference::Case generated = reference::generateCase(seed);
    for (const std::string& text : generated.files) {
      const LoadedScenarios original = loadScenarios({{"generated.termos", text}});
      if (original.scenarios.empty()) continue;  // It is refused, or is a file for waivers.
      const uml::Imported back = imported(exported(text));
      INFO("seed ", seed, "\n", text, "\n", back.text);
      REQUIRE(back.findings.empty());
      reference::Lines expected = reference::observe(original.scenarios, generated.trace, {}).results;
      reference::Lines got = reference::observe(loadScenarioText(back.text), generated.trace, {}).results;
      std::ranges::sort(expected);
      std::ranges::sort(got);
      REQUIRE(fmt::to_string(fmt::join(got, "\n")) == fmt::to_string(fmt::join(expected, "\n")));
      verdicts += expected.size();
    }
  }
  CHECK(verdicts > last - first);
}

TEST_CASE("generated scenarios give the same verdicts after export and import") { checkGeneratedCases(1, 300); }

TEST_CASE("so do those of seeds up to 5000" * doctest::test_suite("long")) { checkGeneratedCases(301, 5000); }

}  // namespace
}  // namespace termos::testing
