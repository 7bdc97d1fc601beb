// The checked form of tables, defines, zones, rules and shares.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "support/files.h"
#include "support/scenario_text.h"

namespace termos {
namespace {

using PartKind = Expression::Kind;

/// Members as #depth, and a Bind or a builder with the depth that it gives its member.
std::string outline(const Expression& expression) {
  std::string head;
  switch (expression.kind) {
    case PartKind::Constant:
      return formatValue(*expression.constant);
    case PartKind::RoleId:
      return fmt::format("role{}", expression.index);
    case PartKind::Variable:
      return fmt::format("${}", expression.index);
    case PartKind::Member:
      return fmt::format("#{}", expression.index);
    case PartKind::Apply:
      head = spelling(expression.operation);
      break;
    default:
      head = expression.kind >= PartKind::ForAll
                 ? fmt::format("{}{}", expression.kind == PartKind::Bind ? "bind" : "each", expression.index)
                 : expression.table + "." + expression.name;
  }
  for (const Expression& operand : expression.operands) head += " " + outline(operand);
  return "(" + head + ")";
}

std::string checkedForm(const std::string& declarations, const std::string& expression) {
  const std::string text =
      declarations + " scenario s { roles a, b  a does x(k = $k)  let $v = " + expression + "  assert true }";
  return outline(loadScenarioText(text).front().body[1].expressions[0]);
}

std::string diagnosticsOf(const std::string& text) { return render(loadScenarios({{"f", text}}).diagnostics); }

TEST_CASE("a call becomes its define's body, with a Bind for each argument that must be computed") {
  const std::string defines = "define gap(p, q) = p.x - q  define near(p, s) = exists n in s : gap(n, p.x) < gap(p, 1)";
  CHECK(checkedForm(defines, "gap(b, $k)") == "(- (.x role1) $0)");
  CHECK(checkedForm(defines, "gap(a.next, a.y)") == "(bind0 (.next role0) (bind1 (.y role0) (- (.x #0) #1)))");
  CHECK(checkedForm(defines, "gap(a.next, sum n in $k : n)") ==
        "(bind0 (.next role0) (bind1 (each1 $0 #1) (- (.x #0) #1)))");
  CHECK(checkedForm(defines, "forall m in $k : near(m, keys(b.t))") ==
        "(each0 $0 (bind1 (t. role1) (each2 #1 (< (bind3 (.x #0) (- (.x #2) #3)) (- (.x #0) 1)))))");
}

TEST_CASE("a define sees its file, and nothing of its caller") {
  CHECK(checkedForm("param a = 5  define f(v) = v + a", "f(a.x)") == "(bind0 (.x role0) (+ #0 5))");
  CHECK(checkedForm("param n = 5  define f(v) = v + n", "sum n in $k : f(n)") == "(each0 $0 (+ #0 5))");
  CHECK(checkedForm("define size(s) = 7", "size([1])") == "7");
  CHECK(checkedForm("param min = min(1, 2)", "min") == "1");
}

TEST_CASE("an argument is computed even if the body does not read it, and a call never binds") {
  CHECK(checkedForm("define one(v) = 1", "one(1 / 0)") == "(bind0 (/ 1 0) 1)");
  CHECK(checkedForm("define same(v) = v", "same($k)") == "(bind0 $0 #0)");
}

TEST_CASE("the new operations fold") {
  CHECK(checkedForm("", "floor(sqrt(17)) + floor(-0.5)") == "3");
  CHECK(checkedForm("", "floor(sin(90) + cos(0) + 0.5)") == "2");
  CHECK(checkedForm("", "if 1 > 2 then 1s / 0 else 1h") == "3600s");
  CHECK(checkedForm("", "select n in [3, 1, 2] : n > 1") == "[2, 3]");
  CHECK(checkedForm("", "[sum n in [1, 2] : n * n, sum n in [] : 1]") == "[0, 5]");
  CHECK(checkedForm("param P = f(Q)  define f(v) = sum n in [1, 2] : g(n + v)  define g(v) = v * Q  param Q = 2",
                    "P") == "14");
  CHECK(checkedForm("", "sqrt(-1)") == "(sqrt -1)");
  CHECK(checkedForm("", "closure n from 1 : 2") == "(each0 1 2)");
}

TEST_CASE("a call keeps its own text beside that of the body") {
  const Scenario scenario =
      loadScenarioText("define fast(n) = n.speed > 30  scenario s { roles a  a does x  assert fast(a) }").front();
  const Expression& body = scenario.body[1].blocks[0][0].expressions[0];
  CHECK(quote(scenario, body.span) == "n.speed > 30");
  CHECK(quote(scenario, body.call.value()) == "fast(a)");
}

TEST_CASE("a row's key is matched first, then its simple fields") {
  const Scenario scenario = loadScenarioText(R"(scenario s { roles a, b
      config C { a.route[$d](metric = $m + 1, next = b, base = $m) }
      a updates route[$e](metric = $e + 1)  assert true })")
                                .front();
  CHECK(scenario.variables == std::vector<std::string>{"d", "m", "e"});
  const Constraint& row = scenario.configurations[0].constraints.at(0);
  CHECK((row.kind == Constraint::Kind::Row && row.key.name == "route" && row.key.simple));
  REQUIRE(row.fields.size() == 3);
  CHECK((row.fields[0].name == "next" && row.fields[1].name == "base" && row.fields[2].name == "metric"));
  const EventForm& update = scenario.body[0].events[0];
  CHECK(
      (update.kind == EventForm::Kind::Update && update.name == "route" && outline(update.key.value().value) == "$2"));
  CHECK(scenario.startedByEvents);
}

TEST_CASE("a file's scenarios share its rules, zones and nothing else") {
  const std::vector<Scenario> scenarios = loadScenarioText(R"(
      param W = 5  zone Z = (0, 0), (W * 2, 0), (0, -W)
      on m = any -> n : hello(seq = $s)  put n.heard[peer(m)](b = $s + 1, a = $s) for m.hold * 1s
      on n does reset  erase n.heard[n]
      scenario one { roles a, b  tolerate 1 / 4 per $k, b  a -> b : x(k = $k)  assert inside(b, Z) }
      scenario two { roles a  a does x  assert true })");
  CHECK(scenarios[0].rules == scenarios[1].rules);
  REQUIRE(scenarios[0].rules->size() == 2);
  const StateRule& put = scenarios[0].rules->front();
  CHECK((put.write == StateRule::Write::Put && put.event.kind == EventForm::Kind::Receive && put.event.label == 0U));
  CHECK((put.variableCount == 1 && put.key.value().name == "heard" && put.values.at(0).name == "b" && put.lifetime));
  CHECK(scenarios[0].rules->back().write == StateRule::Write::Erase);
  const Tolerance& tolerance = scenarios[0].tolerance.value();
  CHECK((tolerance.share == 0.25 && outline(tolerance.per.at(0)) == "$0" && outline(tolerance.per.at(1)) == "role1"));
  CHECK_FALSE(scenarios[1].tolerance);
  const std::vector<Corner>& corners = scenarios[0].body[1].blocks[0][0].expressions[0].corners;
  CHECK((corners.size() == 3 && corners[1].x == 10 && corners[2].y == -5));
  CHECK(loadScenarioText("scenario s { roles a  assert true }").front().rules == nullptr);
}

TEST_CASE("tables and attributes have names of their own") {
  CHECK(diagnosticsOf(
            "on n updates t  put n.t[1](x = 1)  on n does a  add n(t2 = 1, link = 1)  on n does a  put n.t2[1]") == "");
}

TEST_CASE("an equality on a total is not offered as a pattern, which would miss the empty ones") {
  const std::string scenario = "scenario s { roles a  config C { where a.got[1].n = 0 }  assert false }";
  CHECK(diagnosticsOf("on n does x  add n.got[1](n = 1)  " + scenario) == "");
  CHECK_CONTAINS(diagnosticsOf("on n does x  put n.got[1](n = 1)  " + scenario), "could be a pattern");
}

TEST_CASE("a param counts as used wherever it is read") {
  CHECK(diagnosticsOf(R"(param A = 1  param B = 1  param C = 1  param D = 1s  param E = 0.5  param F = 1  param G = 1
      define f(v) = v + A  zone Z = (0, 0), (B, 0), (0, 1)  on n does x  put n.t[C] for D
      scenario s { roles a  config K { a.t[F] }  tolerate E  m = a updates t[G]  assert m.ok })") == "");
}

TEST_CASE("configurations over tables, paths and zones can hold at once unless they read something in common") {
  const auto warned = [](const std::string& first, const std::string& second) {
    const std::string told = diagnosticsOf(
        "zone Y = (0, 0), (1, 0), (0, 1)  zone Z = (0, 0), (2, 0), (0, 2)  scenario s { roles a, b  config A { " +
        first + " }  config B { " + second + " }  change B  assert true }");
    CHECK_FALSE(testing::contains(told, "error"));
    return testing::contains(told, "hold at once");
  };
  CHECK(warned("a.t[b]", "a.u[b]"));
  CHECK(warned("a.t[b]", "a(t = 1)"));
  CHECK(warned("where has(a.t[b])", "where has(a.u[b])"));
  CHECK_FALSE(warned("a.t[b](f = 1)", "a.t[b](f = 2)"));
  CHECK_FALSE(warned("a.t[b]", "where not has(a.t[b])"));
  CHECK_FALSE(warned("a -- b", "where not connected(a, b)"));
  CHECK_FALSE(warned("a.link[b]", "a -/- b"));
  CHECK_FALSE(warned("where inside(a, Y)", "where inside(a, Z)"));
}

TEST_CASE("a range from outside makes the links of the files that declare none") {
  const std::string roles = " { roles a, b  config C { a -- b : ";
  const LoadedScenarios loaded =
      loadScenarios({{"f", "scenario f" + roles + "link }  assert true }"},
                     {"g", "link radio <= 9  scenario g" + roles + "radio }  assert true }"}},
                    {}, {}, {.range = 250});
  REQUIRE(loaded.scenarios.size() == 2);
  CHECK(loaded.scenarios[0].ranges == std::vector<LinkRange>{{"link", 250}});
  CHECK(loaded.scenarios[1].ranges == std::vector<LinkRange>{{"radio", 9}});
  CHECK_CONTAINS(
      render(
          loadScenarios({{"f", "scenario f" + roles + "wifi }  assert true }"}}, {}, {}, {.range = 250}).diagnostics),
      "--range makes no link with the label 'wifi'");
}

}  // namespace
}  // namespace termos
