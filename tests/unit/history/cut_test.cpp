#include "history/cut.h"

#include <doctest/doctest.h>

#include "engine/engine.h"
#include "support/sample_stream.h"
#include "support/scenario_text.h"

namespace termos {
namespace {

using EventKind::Action, EventKind::Leave, EventKind::Link, EventKind::Receive, EventKind::Send, EventKind::Unlink;
using testing::Lines;

/// An event whose time is in seconds and whose nodes are numbers. Links, messages and actions are all named "m".
struct Sketch {
  int second = 0;
  EventKind kind = EventKind::Tick;
  int node = 0;
  std::optional<int> peer;
};
using Story = std::vector<Sketch>;

std::vector<Event> eventsOf(const Story& story, Symbols& symbols) {
  const auto id = [&](int number) { return symbols.internNode(Value::integer(number)); };
  std::vector<Event> events;
  for (const auto& [second, kind, node, peer] : story) {
    events.push_back({second * kSecond, kind, id(node), peer ? id(*peer) : NodeId::None,
                      kind == Link || isStepEvent(kind) ? symbols.internName("m") : NameId::None});
  }
  return events;
}

Lines linesOf(const Story& story) {
  Symbols symbols;
  return testing::linesOf(eventsOf(story, symbols), symbols);
}

Reopen reopenerOf(const Story& story) {
  return [story](Time) {
    Rerun rerun{std::make_unique<Symbols>()};
    rerun.source = std::make_unique<testing::ListSource>(eventsOf(story, *rerun.symbols), 2);
    return rerun;
  };
}

Lines cutOut(const Story& story, const std::vector<int>& nodes, int from, int stepsFrom, int to) {
  CutPlan plan{.from = from * kSecond, .stepsFrom = stepsFrom * kSecond, .to = to * kSecond};
  for (const int node : nodes) plan.nodes.emplace_back(Value::integer(node));
  Cut cut(reopenerOf(story), plan);
  const testing::Drained drained = testing::drain(cut, cut.symbols());
  CHECK(drained.keptPromises);
  CHECK(drained.promise == plan.to);
  return drained.lines;
}

/// The first fail of a scenario on a story.
struct FirstFail final : ResultSink {
  FirstFail(const std::string& text, const Story& story) : scenarios(loadScenarioText(text)) {
    Engine engine(scenarios, symbols, {}, *this);
    events = eventsOf(story, symbols);
    engine.handle({events, events.back().time});
    engine.finish(false);
    REQUIRE(verdicts.size() == 1);
  }
  void raise(const Verdict& verdict) override {
    if (verdicts.empty()) verdicts.push_back(verdict);
  }
  std::optional<CutPlan> planIn(const Story& story) const {
    return planCut(reopenerOf(story), scenarios.front(), {}, verdicts.front(), symbols, events.back().time);
  }

  std::vector<Scenario> scenarios;
  Symbols symbols;
  std::vector<Event> events;
  std::vector<Verdict> verdicts;
};

TEST_CASE("a cut opens with the state of its nodes, and has only their events") {
  const Story story = {{0, Link, 1, 2}, {0, Link, 2, 3},   {1, Action, 1},    {3, Action, 1},    {4, Send, 1, 3},
                       {4, Action, 3},  {5, Unlink, 2, 3}, {5, Unlink, 1, 2}, {9, Receive, 2, 1}};
  CHECK(
      cutOut(story, {1, 2}, 2, 4, 8) ==
      linesOf({{2, EventKind::Node, 1}, {2, EventKind::Node, 2}, {2, Link, 1, 2}, {4, Send, 1, 3}, {5, Unlink, 1, 2}}));
}

TEST_CASE("a node is present in a cut exactly when it is in the whole") {
  constexpr EventKind kAppears = EventKind::Node;
  SUBCASE("by a link to a node that is left out") {
    CHECK(cutOut({{1, Link, 2, 1}, {2, Link, 3, 1}, {3, Leave, 1}, {3, Link, 1, 2}}, {1}, 0, 0, 5) ==
          linesOf({{1, kAppears, 1}, {3, Leave, 1}, {3, kAppears, 1}}));
  }
  SUBCASE("by an action that is left out") {
    for (const std::vector<int>& nodes : {std::vector{1}, std::vector<int>()}) {
      CHECK(cutOut({{1, Action, 1}, {2, Action, 1}}, nodes, 0, 5, 5) == linesOf({{1, kAppears, 1}}));
    }
  }
  SUBCASE("not by an action after it has left") {
    CHECK(cutOut({{1, kAppears, 1}, {2, Leave, 1}, {3, Action, 1}}, {1}, 0, 5, 5) ==
          linesOf({{1, kAppears, 1}, {2, Leave, 1}}));
  }
  SUBCASE("not by an action after it came and left unseen") {
    CHECK(cutOut({{1, Link, 1, 2}, {1, Leave, 1}, {2, Action, 1}}, {1}, 0, 0, 5) ==
          linesOf({{1, Leave, 1}, {1, kAppears, 1}, {1, Leave, 1}, {2, Action, 1}}));
  }
}

TEST_CASE("a verdict's cut is widened only as far as the verdict needs") {
  const Story story = {{0, Link, 3, 4}, {1, Link, 1, 2}, {2, Send, 1}, {3, Action, 1}};
  const auto planFor = [&](const std::string& assertion) {
    const std::optional<CutPlan> plan =
        FirstFail("scenario s { roles a  a does m  assert " + assertion + " }", story).planIn(story);
    REQUIRE(plan.has_value());
    return plan.value_or(CutPlan());
  };
  const CutPlan alone = planFor("false");
  CHECK(alone.nodes == std::vector{OwnedValue(Value::integer(1))});
  CHECK(std::tie(alone.from, alone.stepsFrom, alone.to) == std::tuple(1 * kSecond, 3 * kSecond, 3 * kSecond));

  const CutPlan withNeighbour = planFor("neighbours(a) = []");
  CHECK(std::ranges::count(withNeighbour.nodes, OwnedValue(Value::integer(2))) > 0);
  CHECK(std::ranges::count(withNeighbour.nodes, OwnedValue(Value::integer(3))) == 0);
}

TEST_CASE("there is no cut of a verdict that the input no longer gives") {
  const FirstFail fail("scenario s { roles a  a does m  assert false }", {{1, Action, 1}});
  CHECK(!fail.planIn({{1, Action, 2}}).has_value());
}

}  // namespace
}  // namespace termos
