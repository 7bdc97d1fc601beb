#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "rig.h"

namespace termos {
namespace {

/// Far fewer than there are nodes in these tests, so that enumerating a role stops the scenario.
const EngineOptions kFrugal{.limits = {.runs = 8, .matches = 8}};

}  // namespace

TEST_CASE("a role with no link is bound by the event that names it") {
  Rig rig("scenario s { roles a, b  a does ask(n = $n)  b does answer(n = $n)  assert false }", kFrugal);
  rig.crowd(1000).does(1, "ask", {{"n", 5}}).at(0);
  rig.node(2000).at(1);
  rig.does(7, "answer", {{"n", 5}}).does(7, "answer", {{"n", 5}}).does(2000, "answer", {{"n", 5}}).at(2);
  CHECK(!rig.tally().stopped);
  CHECK(rig.count(Outcome::Fail) == 1);
}

TEST_CASE("a role that is far at first is bound by the change") {
  Rig rig(R"(scenario s { roles a, b  config Far { a -/- b }  config Near { a -- b }
             a does call  change Near  assert false })",
          kFrugal);
  rig.crowd(1000).link(1, 2).at(0);
  rig.does(1, "call").at(1);
  rig.unlink(1, 2).at(2);
  rig.link(1, 2).link(1, 3).at(3);
  CHECK(!rig.tally().stopped);
  CHECK(rig.tally().matches == 4);
  REQUIRE(rig.verdicts.size() == 1);
  CHECK(indexOf(rig.verdicts.front().roles[1]) == 3);
}

TEST_CASE("the new station of a hand-over is bound by its link") {
  Rig rig(R"(scenario s { roles m, old, new
             config Before { m(car = 1)  m -- old  m -/- new }  config After { m -/- old  m -- new }
             change After gap 2s  assert false })",
          kFrugal);
  rig.crowd(1000).node(1, {{"car", 1}}).link(1, 2).at(0);
  rig.unlink(1, 2).at(1);
  rig.link(1, 3).at(3);
  rig.link(1, 4).at(4);
  CHECK(!rig.tally().stopped);
  CHECK(rig.count(Outcome::Fail) == 1);
}

TEST_CASE("a scenario that outgrows a limit is stopped and the others go on") {
  const std::string modest = "scenario modest { roles a  a does last  assert false }";
  const auto outgrow = [&](const std::string& greedy) {
    Rig rig(greedy + modest, {.limits = {.runs = 8, .matches = 100, .keys = 8}});
    rig.crowd(20).at(0);
    for (int i = 0; i < 20; ++i) rig.does(1, "x", {{"n", i}}).at(1 + i);
    rig.does(1, "last").at(30);
    rig.engine.finish(false);
    CHECK(rig.count(Outcome::Fail, 1) == 1);
    CHECK(rig.count(Outcome::Fail) + rig.count(Outcome::Pending) == 0);
    REQUIRE(rig.tally().stopped);
    return rig.tally().stopped->kind;
  };
  CHECK(outgrow("scenario s { roles a  a does x  assert { a does y } }") == LimitReached::Kind::Runs);
  CHECK(outgrow("scenario s { roles a  once per $n  a does x(n = $n)  assert true }") == LimitReached::Kind::Keys);
  CHECK(outgrow("scenario s { roles a, b  config C { where a != b }  a does z  assert true }") ==
        LimitReached::Kind::Matches);
}

TEST_CASE("a scenario that has outgrown its matches looks at no node that comes later in the batch") {
  Rig rig("scenario s { roles a  config C { a(k = $k) }  a does x  assert { a does y } }", {.limits = {.matches = 4}});
  for (int id = 0; id < 3000; ++id) rig.node(id, {{"k", 1}}).does(id, "x").endInstant(id);
  rig.at(3000);
  CHECK(rig.tally().stopped.value_or(LimitReached()).kind == LimitReached::Kind::Matches);
  CHECK(rig.tally().runs == 4);
}

TEST_CASE("runs that end in a long window take no room, and each pair counts its own") {
  const auto endedRuns = [](const std::string& from, const std::string& to, bool linkedFirst) {
    Rig rig(fmt::format("scenario s {{ roles a, b  config C {{ a {} b }}  config D {{ a {} b }}"
                        "  a does ask  within 500ms {{ change D }}  assert true }}",
                        from, to),
            {.sampledWitnesses = 1, .raisesSamples = true, .limits = {.runs = 40}});
    const auto join = [&](int node) { linkedFirst ? rig.link(0, node) : rig.node(node); };
    rig.node(0);
    join(1);
    for (int second = 0; second < 1000; ++second) {
      if (second == 700) join(2);
      rig.does(0, "ask").at(second);
    }
    (linkedFirst ? rig.unlink(0, 1).unlink(0, 2) : rig.link(0, 1).link(0, 2)).at(1000);
    CHECK(!rig.tally().stopped);
    REQUIRE(rig.verdicts.size() == 1);
    CHECK(rig.verdicts.front().witness.value_or(Witness()).taken.size() == 1);
    return rig.count(Outcome::Inconclusive);
  };
  CHECK(endedRuns("--", "-/-", true) == 1000 + 300);
  CHECK(endedRuns("-/-", "--", false) == 1000 + 300);
}

TEST_CASE("runs go on when the automaton's unused states are forgotten") {
  constexpr int kWidth = 40;
  std::string par = "{ a does m0 }";
  for (int i = 1; i < kWidth; ++i) par += fmt::format(" and {{ a does m{} }}", i);
  Rig rig("scenario s { roles a  a does go  assert { par " + par + " } }");
  std::vector<int> order(kWidth);
  std::iota(order.begin(), order.end(), 0);
  std::mt19937 dice(1);
  for (int round = 0; round < 700; ++round) {
    std::shuffle(order.begin(), order.end(), dice);
    rig.does(1, "go");
    for (int i = 0; i < kWidth; ++i) {
      if (i == kWidth / 2) rig.at(round);
      rig.does(1, fmt::format("m{}", order[i]));
    }
  }
  rig.at(700);
  CHECK(rig.count(Outcome::Pass) == 700);
}

TEST_CASE("a fail's witness has its window, values, events and the parts of its predicate") {
  Rig rig(R"(scenario s { roles a, b  config Linked { a -- b }
             m = a does x(n = $n)
             assert m.n + 1 < b.limit })");
  rig.node(2, {{"limit", 3}}).link(1, 2).at(4);
  rig.does(1, "x", {{"n", 7}}).at(6);
  REQUIRE(rig.verdicts.size() == 1);
  const Witness witness = rig.verdicts.front().witness.value_or(Witness());
  REQUIRE(witness.windows.size() == 1);
  CHECK(witness.windows.front().from == 4 * kSecond);
  CHECK(witness.taken.at(0).event->time == 6 * kSecond);
  CHECK(witness.cause.value_or(Quote()).line == 3);
  std::string values;
  for (const auto& list : {witness.values, witness.parts}) {
    for (const NamedValue& part : list) values += fmt::format("{}={},", part.name, formatValue(*part.value));
  }
  CHECK(values == "n=7,m.n + 1=8,m.n=7,b.limit=3,");
}

TEST_CASE("fail-fast handles nothing after the first fail") {
  Rig rig("scenario s { roles a  a does x  assert within 1s { a does y } }", {.failFast = true});
  rig.does(1, "x").at(0);
  rig.does(2, "x").at(5);
  CHECK(rig.engine.halted());
  CHECK(rig.engine.progress().time == kSecond);
  CHECK(rig.tally().runs == 1);
}

}  // namespace termos
