#include "language/load.h"

#include <doctest/doctest.h>

#include "support/scenario_text.h"

namespace termos {
namespace {

std::string withRoles(const std::string& body) { return "scenario s { roles a, b  " + body + " }"; }

Scenario scenarioOf(const std::string& body) { return loadScenarioText(withRoles(body)).front(); }

std::string valueOf(const std::string& expression) {
  const LoadedScenarios loaded = loadScenarios({{"f", "param P = " + expression}});
  return loaded.refused() ? render(loaded.diagnostics) : formatValue(*loaded.params[0].value);
}

TEST_CASE("constants are folded") {
  CHECK(valueOf("1s - 1ns") == "999.999999ms");
  CHECK(valueOf("-7 mod 3 + \"7\" / 2") == "5.5");
  CHECK(valueOf("union([1, 2], [\"2\", \"x\"])") == "[1, 2, \"x\"]");
  CHECK(valueOf("forall i in [1, 2] : exists j in [2, 3] : j = i + 1") == "true");
  CHECK(valueOf("exists i in [] : true") == "false");
  CHECK(valueOf("false implies 1 / 0 > 1") == "true");
  CHECK(valueOf("1 = \"a\" or true = 1") == "false");
}

TEST_CASE("a step's constant that cannot be computed is left to the run") {
  const Scenario scenario = scenarioOf("within 1s / 0 { a does x }  assert exists i in [1, 0] : 1 / i > 0");
  CHECK(scenario.body[0].expressions[0].kind == Expression::Kind::Apply);
  CHECK(scenario.body[1].blocks[0][0].expressions[0].kind == Expression::Kind::Exists);
}

TEST_CASE("a without gives its variables no kind") {
  const auto refused = [](const std::string& body) { return loadScenarios({{"f", withRoles(body)}}).refused(); };
  CHECK_FALSE(refused("a does x  without a does y(k = $v) { a does z }  let $v = 1s  wait $v  assert true"));
  CHECK(refused("a does x  let $v = 1s  without a does y(k = $v) { a does z }  assert true"));
}

TEST_CASE("configurations can hold at once unless their conditions read something in common") {
  const auto warned = [](const std::string& first, const std::string& second) {
    const std::string body = "config A { a -- b  " + first + " }  config B { a -- b  " + second + " }";
    return render(loadScenarios({{"f", withRoles(body + "change B  assert true")}}).diagnostics).find("hold at once") !=
           std::string::npos;
  };
  CHECK(warned("where a.speed > 1", "where a.load > 1"));
  CHECK(warned("where a.speed > 1", "b(speed = 0)"));
  CHECK(warned("a(lane = 1)", "a(speed = 0)"));
  CHECK_FALSE(warned("where a.speed > 1", "a(speed = 0)"));
  CHECK_FALSE(warned("a(lane = 1)", "where not has(a.lane)"));
  CHECK_FALSE(warned("where a.x > b.x", "where distance(a, b) < 1"));
  CHECK_FALSE(warned("a(lane = $l)", "where b.lane <> $l"));
}

TEST_CASE("overrides reach the params that use them, in any order") {
  const std::string text = "param B = A * 2  param A = 1s  link far <= R * 2  link near <= R  param R = 5 " +
                           withRoles("wait B  assert true");
  const LoadedScenarios loaded = loadScenarios({{"f", text}}, {{"A", "R * 1ms"}, {"unknown", "?"}});
  REQUIRE_FALSE(loaded.refused());
  CHECK(loaded.scenarios[0].body[0].expressions[0].constant->asDuration() == 10'000'000);
  CHECK(loaded.scenarios[0].ranges == std::vector<LinkRange>{{"near", 5}, {"far", 10}});
}

TEST_CASE("the configurations' variables come first, in the order of the sequence") {
  const Scenario scenario = scenarioOf(
      "config A { a -- b : $first }  config C { a -- b  a(k = $third) }  config B { a -/- b  a(k = $second) } "
      "once per $own  change B gap 1s  change C  a does x(k = $own)  change B  assert true");
  CHECK(scenario.variables == std::vector<std::string>{"first", "second", "third", "own"});
  REQUIRE(scenario.sequence.size() == 4);
  CHECK(scenario.sequence[1].configuration == 2);
  CHECK(scenario.sequence[1].gap == kSecond);
  CHECK_FALSE(scenario.sequence[2].gap);
  CHECK(scenario.body[3].index == 3);
  CHECK(scenario.leadingChanges == 2);
  CHECK(scenario.startedByEvents);
}

TEST_CASE("simple patterns go first") {
  const Scenario scenario = scenarioOf("a does x(p = $v + 1, q = [1], r = $v, s = -1, t = b, u = 1 + 1)  assert true");
  std::string order;
  for (const Pattern& pattern : scenario.body[0].events[0].patterns)
    order += pattern.name + (pattern.simple ? "!" : "");
  CHECK(order == "r!s!t!pqu");
}

TEST_CASE("a scenario is started by events only if it leads with them") {
  const auto started = [](const std::string& body) { return scenarioOf(body + " assert true").startedByEvents; };
  CHECK(started("within 1s { repeat 2 { par { a does x } and { either { b does x } or { b does y } } } }"));
  CHECK(started("consider x { without b does y { a does x } }"));
  CHECK_FALSE(started("either { a does x } or { wait 1s }"));
  CHECK_FALSE(started("par { a does x } and { }"));
  CHECK_FALSE(started("opt (true) { a does x }"));
  CHECK_FALSE(scenarioOf("assert { a does x }").startedByEvents);
}

TEST_CASE("the assert gives the scenario's kind") {
  CHECK(scenarioOf("assert false").kind == ScenarioKind::Negative);
  CHECK(scenarioOf("consider x { assert { check true } }").kind == ScenarioKind::Purpose);
  CHECK(scenarioOf("assert 1 = 2").kind == ScenarioKind::Positive);
  CHECK(scenarioOf("assert within 1s { check false }").kind == ScenarioKind::Positive);
}

TEST_CASE("statements know their roles and their text") {
  const Scenario scenario = scenarioOf(
      "a does x(k = \"# \\\"  1\", # note\r\n\tn = 2)  opt (true) over a { wait 1s }  assert within 2s unless change { "
      "}");
  CHECK(quote(scenario, scenario.body[0].span) == "a does x(k = \"# \\\"  1\", n = 2)");
  CHECK(quote(scenario, scenario.body[1].span) == "opt (true) over a");
  CHECK(scenario.body[1].blocks[0][0].roles == only(0));
  CHECK(scenario.body[2].roles == (only(0) | only(1)));
  CHECK(scenario.body[2].unlessChange);
  CHECK(scenario.body[2].blocks[0][0].kind == Statement::Kind::Within);
}

TEST_CASE("a repeat is not unrolled") {
  const Scenario scenario = scenarioOf("repeat 1e18 { m = a does x }  repeat 6 / 2 { m = a does y }  assert true");
  CHECK(scenario.body[0].count == 1'000'000'000'000'000'000);
  CHECK(scenario.body[1].count == 3);
  CHECK(scenario.labels == std::vector<std::string>{"m", "m"});
}

TEST_CASE("what is bound on every path may be read") {
  for (const std::string body : {
           "m = a does x  a -> b : y  b does z(k = m.k)",
           "m = a does x  check true  b does y(k = m.k)",
           "m = a does x  s = a -> any : y  b receives s  b does z(k = m.k)",
           "m = a does x  opt (m.k) { }  b does y(k = m.k)",
           "par { m = a does x } and { b does y(k = $v) }  a does z(k = m.k + $v)",
           "a does w  either { m = a does x  b does y(k = m.k) } or { m = b does x  a does y(k = m.k) }",
           "a does w  alt (true) { let $v = 1s } else { let $v = 2s }  wait $v",
           "either { a does x(k = $v) } or { b does y(k = $v) }  check $v > 1",
           "repeat 2 { a does x(k = $v) }  check $v > 1",
           "repeat 1 { a does x  let $v = 1 }",
           "a does w  opt (true) { let $v = 1 }  b does x(k = $v)  check $v > 1",
           "a does w  without m = a does x(k = $v) where m.n > $v, m = b does y { wait 1s }  let $v = 1",
           "within 1s { m = a does x }  consider y { n = a does y }  check m.k = n.k",
           "config A { a -- b }  config B { absent b }  change B  a does x(k = b)  check neighbours(a) excludes b",
           "config A { a -- b  a(k = $k) }  once per $k, $n  par { a does x(n = $n) } and { b does y(n = $n) }",
       }) {
    CAPTURE(body);
    CHECK_NOTHROW(scenarioOf(body + "  assert true"));
  }
}

TEST_CASE("what is bound only on some paths or orders may not be read") {
  for (const std::string body : {
           "m = b does x  a -> b : y(k = m.k)",
           "m = b does x  a -> b : y  a does z(k = m.k)",
           "s = a -> any : y  m = a does x  b receives s  b does z(k = m.k)",
           "m = a does x  check true over a  b does y(k = m.k)",
           "m = a does x  s = a -> any : y  b does w  opt (true) over b { b receives s }  b does z(k = m.k)",
           "par { a does x(k = $v) } and { a does y where $v > 1 }",
           "a does w  either { a does x(k = $v) } or { wait 1s }  check $v > 1",
           "repeat 2 { a does x(n = $v + 1)  a does y(k = $v) }",
           "a does w  check false and $v",
       }) {
    CAPTURE(body);
    const LoadedScenarios loaded = loadScenarios({{"f", withRoles(body + "  assert true")}});
    REQUIRE(loaded.diagnostics.size() == 1);
    CHECK(loaded.diagnostics[0].message.find("bound") != std::string::npos);
  }
}

TEST_CASE("usual scenarios get no warning") {
  for (const std::string body : {
           "config A { a -- b  where a.speed > 1 }  config B { a -- b  where a.speed <= 1 }  change B  assert a.k = 1",
           "config A { a -- b  a(lane = 1) }  config B { a -- b  a(lane = 2) }  change B  assert true",
           "par { a does x(k = 1) } and { a does x(k = 2) } and { b does x }  assert true",
           "a -> b : x  either { a -> b : y } or { b -> a : y }  assert true",
           "m = a does x(to = b) where m.k = m.n or m.k = 1  assert { b does y }",
           "config A { a -- b }  assert { await a.speed < 1  check b.speed < 1 }",
       }) {
    CHECK(render(loadScenarios({{"f", withRoles(body)}}).diagnostics) == "");
  }
}

}  // namespace
}  // namespace termos
