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
  for (const Expression& each : expression.operands) text += meaningOf(each);
  return text + ")";
}

std::string meaningOf(const Pattern& pattern) {
  return fmt::format("{} {} {}", pattern.name, pattern.simple, meaningOf(pattern.value));
}

std::string meaningOf(const Block& block) {
  std::string text;
  for (const Statement& step : block) {
    text += fmt::format("{} {} {} {} {} {} {}", static_cast<int>(step.kind), step.roles, step.role, step.index,
                        step.count, step.unlessChange, fmt::join(step.names, ","));
    for (const EventForm& event : step.events) {
      text +=
          fmt::format("[{} {} {} {} {} {}]", static_cast<int>(event.kind), event.role, fmt::join(event.receivers, ","),
                      event.name, event.label.value_or(~0U), event.where ? meaningOf(*event.where) : "");
      for (const Pattern& pattern : event.patterns) text += meaningOf(pattern);
    }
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
      constraints.insert(fmt::format("{} {} {} {} {} {} {}", static_cast<int>(each.kind), each.role, each.other,
                                     fmt::join(each.labels, "|"), each.labelVariable.value_or(~0U),
                                     meaningOf(each.pattern), meaningOf(each.condition)));
    }
    text += fmt::format("{} {} {}\n", configuration.name, stage.gap.value_or(-1), fmt::join(constraints, "\n"));
  }
  if (scenario.oncePer) {
    text += fmt::format("{} {}\n", fmt::join(scenario.oncePer->variables, ","), scenario.oncePer->period.value_or(-1));
  }
  return text + meaningOf(scenario.body);
}

std::string meaningOfFile(const std::string& text) {
  std::string meaning;
  for (const Scenario& scenario : loadScenarioText(text)) meaning += meaningOf(scenario);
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
    const std::string kind = random.word({"position", "send", "receive", "action"});
    const int node = random.between(1, 4);
    const std::string name = random.pick(names);
    trace += fmt::format(R"({{"t":{}e-2,"event":"{}","node":{},"name":"{}","x":{},"y":0,"{}":{{{}}}}})", i, kind, node,
                         name, random.between(0, 300), kind == "position" ? "attrs" : "fields", fmt::join(values, ","));
    trace += "\n";
  }
  return trace;
}

/// Without the witnesses, which quote lines of the text.
std::string verdictsOf(const std::string& scenario, const std::string& trace) {
  const Finished replay = runTermos({"replay", scenario, "--trace", trace, "--all", "--verdicts", "-"});
  REQUIRE_MESSAGE(replay.status != 2, replay.err);
  return query(replay.out, "[.scenario, .verdict, .reason, .start, .t, .roles]");
}

void checkRoundTrip(const fs::path& file, const std::string& trace) {
  const TemporaryFolder folder;
  const Finished out = runTermos({"export", file, "-o", folder / "model.uml"});
  REQUIRE_MESSAGE(out.status == 0, out.err);
  const Finished back = runTermos({"import", folder / "model.uml", "-o", folder / "back.termos"});
  REQUIRE_MESSAGE(back.status == 0, back.err);
  CHECK_FALSE(contains(back.err, "note:"));
  CHECK(meaningOfFile(readFile(folder / "back.termos")) == meaningOfFile(readFile(file)));
  const std::string expected = verdictsOf(file, trace);
  CHECK_FALSE(expected.empty());
  CHECK(verdictsOf(folder / "back.termos", trace) == expected);
}

TEST_CASE("every shipped scenario gives the same verdicts after export and import") {
  for (const fs::path& file : scenarioFilesIn("scenarios")) {
    CAPTURE(file);
    const TemporaryFolder folder;
    checkRoundTrip(file, folder.write("babble.jsonl", babbleFor(loadScenarioText(readFile(file)))));
  }
}

TEST_CASE("every conformance case gives the same verdicts after export and import") {
  for (const fs::path& file : scenarioFilesIn("tests/conformance/cases")) {
    CAPTURE(file);
    checkRoundTrip(file, file.parent_path() / "trace.jsonl");
  }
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
  CHECK(meaningOfFile(back.text) == meaningOfFile(text));
  CHECK(imported(exported(back.text)).text == back.text);
}

void checkGeneratedCases(std::uint64_t first, std::uint64_t last) {
  std::size_t verdicts = 0;
  for (std::uint64_t seed = first; seed <= last; ++seed) {
    const reference::Case generated = reference::generateCase(seed);
    for (const std::string& text : generated.files) {
      const LoadedScenarios original = loadScenarios({{"generated.termos", text}});
      if (original.refused()) continue;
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
