// Shortcuts that the reference's small cases seldom or never take.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <random>
#include <set>

#include "rig.h"

namespace termos {
namespace {

std::multiset<std::tuple<Time, Time, std::vector<NodeId>>> verdictsOf(const Rig& rig, std::size_t scenario) {
  std::multiset<std::tuple<Time, Time, std::vector<NodeId>>> found;
  for (const Verdict& verdict : rig.verdicts) {
    if (verdict.scenario == scenario) found.emplace(verdict.start, verdict.time, verdict.roles);
  }
  return found;
}

}  // namespace

TEST_CASE("a question about a loop gets the answers that walking each path gives") {
  for (const std::string_view hop : {"if has(x.other) then [x.next, x.other] else if has(x.next) then x.next else []",
                                     "if has(x.next) and x != b.next then x.next else []", "x.next"}) {
    for (const std::string_view asks : {"includes", "excludes"}) {
      CAPTURE(hop);
      CAPTURE(asks);
      // Comparing with `true` hides the shape from the planner.
      Rig rig(fmt::format(R"(
        scenario shortcut {{ roles a, b  config C {{ b(base = 1)  where (closure x from a : {0}) {1} a }}  assert false }}
        scenario plain {{
          roles a, b  config C {{ b(base = 1)  where ((closure x from a : {0}) {1} a) = true }}  assert false
        }})",
                          hop, asks));
      std::mt19937 dice(1);
      const auto anyNode = [&] { return static_cast<int>(dice() % 9); };
      for (int node = 0; node < 7; ++node) rig.node(node, {{"next", (node + 1) % 7}});
      rig.node(20, {{"base", 1}, {"next", 0}}).at(0);
      for (int second = 1; second < 400; ++second) {
        for (unsigned count = 1 + dice() % 3; count > 0; --count) {
          const unsigned choice = dice() % 20;
          if (choice < 2) rig.leave(anyNode());
          if (choice == 2) rig.node(20, {{"next", anyNode()}});
          if (choice == 3) rig.node(anyNode(), {{"next", anyNode()}, {"other", anyNode()}});
          if (choice == 4 && second > 200) rig.node(anyNode());  // It may lack `next`, which is an error.
          if (choice > 4) rig.node(anyNode(), {{"next", anyNode()}});
        }
        rig.at(second);
      }
      CHECK(rig.count(Outcome::Fail, 1) > 50);
      CHECK(verdictsOf(rig, 0) == verdictsOf(rig, 1));
    }
  }
}

TEST_CASE("a part that names no role gives the answers that evaluating it for each role gives") {
  // Naming the role, to no effect, keeps the part from being shared. A node may lack `load`, which is an error.
  for (const std::string_view condition :
       {"forall x in (select y in nodes() : y.load > 5 {0}) : x.load > a.load",
        "a.load < 3 or (sum y in nodes() : if true {0} then y.load else 0) > 5 * a.load",
        "(a.load > 4) = (exists y in nodes() : has(y.load) and y.load = 7 {0})"}) {
    CAPTURE(condition);
    const auto scenario = [&](std::string_view name, std::string_view more) {
      return fmt::format(
          "scenario {} {{ roles a  config C {{ a(load = $load)  where $load >= 0 implies ({}) }}  assert false }}",
          name, fmt::format(fmt::runtime(condition), more));
    };
    Rig rig(scenario("shared", "") + scenario("plain", "and a = a"));
    std::mt19937 dice(3);
    for (int second = 0; second < 600; ++second) {
      const int node = static_cast<int>(dice() % 6);
      const unsigned choice = dice() % 10;
      if (choice == 0) rig.leave(node);
      if (choice == 1) rig.node(node);
      if (choice > 1) rig.node(node, {{"load", static_cast<int>(dice() % 9)}});
      rig.at(second);
    }
    CHECK(rig.count(Outcome::Fail, 1) > 100);
    CHECK(verdictsOf(rig, 0) == verdictsOf(rig, 1));
  }
}

TEST_CASE("each window opens once, whether an instant changes most nodes or a few") {
  constexpr int kNodes = 60;
  EngineOptions options;
  SUBCASE("passes are raised") {}
  SUBCASE("passes are only counted") { options.raised.reset(indexOf(Outcome::Pass)); }
  Rig rig(R"(
    link near <= 3
    scenario overtaken {
      roles a, b
      config Behind { a -- b  a(lane = $lane)  b(lane = $lane)  where b.pos > a.pos }
      assert true
    })",
          options);
  std::mt19937 dice(2);
  std::vector<std::array<int, 2>> cars(kNodes);
  std::set<std::array<int, 3>> open;
  std::uint64_t opened = 0;
  for (int second = 0; second < 30; ++second) {
    for (int car = 0; car < kNodes; ++car) {
      if (second > 0 && dice() % 10 >= (second % 3 == 0 ? 1U : 9U)) continue;
      const auto [lane, pos] = cars[car] = {static_cast<int>(dice() % 2), static_cast<int>(dice() % 20)};
      rig.place(car, pos).node(car, {{"lane", lane}, {"pos", pos}});
    }
    rig.at(second);
    const auto before = std::exchange(open, {});
    for (int a = 0; a < kNodes; ++a) {
      for (int b = 0; b < kNodes; ++b) {
        const int ahead = cars[b][1] - cars[a][1];
        if (cars[a][0] != cars[b][0] || ahead <= 0 || ahead > 3) continue;
        open.insert({a, b, cars[a][0]});
        opened += before.contains({a, b, cars[a][0]}) ? 0 : 1;
      }
    }
    REQUIRE(rig.count(Outcome::Pass) == opened);
  }
  CHECK(opened > 1000);
  CHECK(rig.tally().matches == opened);
}

TEST_CASE("windows that are only noted count towards the limit on matches") {
  for (const std::size_t limit : {779, 780}) {
    Rig rig("scenario s { roles a, b  config C { a(pos = $at)  where b.pos > a.pos }  assert true }",
            {.raised = 0b11010, .limits = {.matches = limit}});
    for (int second = 0; second < 3; ++second) {
      for (int car = 0; car < 40; ++car) rig.node(car, {{"pos", car + second}});
      rig.at(second);
    }
    CHECK(rig.tally().stopped.has_value() == (limit < 40 * 39 / 2));
  }
}

TEST_CASE("a compiled condition holds only where the exact one does") {
  using enum Outcome;
  // a.n is 2^30, so its square is beyond what a double holds exactly.
  const std::vector<std::pair<std::string, Outcome>> conditions = {
      {"a.n * a.n + 1 > a.n * a.n", Pass},
      {"a.n * a.n + 1 <= a.n * a.n", Fail},
      {"a.n * a.n * a.n > 0", Error},
      {"a.one < 9007199254740993", Pass},
      {"a.n * 8388608 = 9007199254740993", Fail},
      {"a.one / a.zero > 0", Error},
      {"not (a.zero / a.zero < 1)", Error},
      {"a.one / (a.one + a.one) = 0.5", Pass},
      {"a.absent != 1", Error},
      {"a.one = 1 or a.absent > 0", Pass},
      {"a.one = 2 implies a.absent > 0", Pass},
      {"a.one", Error},
      {"a.one != \"one\"", Pass},
      {"a.one + 0 != a", Pass},
      {"not (distance(a, a) > 1)", Error},
      {"abs(-a.one) = max(a.zero, min(a.n, a.one))", Pass},
      {"(if has(a.absent) then a.absent else a.one) - a.zero >= 1", Pass},
      {"(if a.one > 0 then a.zero else a.one) > 0", Fail}};
  for (const auto& [condition, outcome] : conditions) {
    CAPTURE(condition);
    Rig rig(fmt::format(R"(
      scenario in_assert {{ roles a  assert {0} }}
      scenario after_let {{ roles a  let $holds = if {0} then 1 else 0  assert $holds = 1 }}
      scenario in_where {{ roles a  config C {{ where {0} }}  assert true }})",
                        condition),
            {.raised = 0b11010});
    rig.node(7, {{"n", 1 << 30}, {"one", 1}, {"zero", 0}}).at(0);
    CHECK(rig.count(outcome, 0) == 1);
    CHECK(rig.count(outcome, 1) == 1);
    CHECK(rig.count(Pass, 2) == (outcome == Pass ? 1 : 0));
  }
}

}  // namespace termos
