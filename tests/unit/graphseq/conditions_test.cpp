// `where` in configurations: look-ups, conditions that read other nodes, and errors.

#include <random>
#include <set>

#include "rig.h"

namespace termos {
namespace {

/// Where the searches for new windows get the candidates for their second role.
std::set<Level::Source> secondSources(const std::string& constraints) {
  const MatchRig rig("roles a, b  config C { " + constraints + " }  assert true");
  const Questions questions(rig.plan);
  std::set<Level::Source> sources;
  for (const SearchPlan& plan : questions.beginnings()) {
    if (plan.levels.size() > 1) sources.insert(plan.levels[1].source);
  }
  return sources;
}

}  // namespace

TEST_CASE("a search walks all nodes only where no link or look-up serves") {
  using Source = Level::Source;
  CHECK(secondSources("where distance(a, b) < 10") == std::set{Source::LookedUp});
  CHECK(secondSources("where a.lane = b.lane and a.v > b.v") == std::set{Source::LookedUp});
  CHECK(secondSources("a(lane = $l)  b(lane = $l)") == std::set{Source::SameVariable});
  CHECK(secondSources("a -- b  where a.lane = b.lane") == std::set{Source::Neighbours});
  CHECK(secondSources("where a.v > b.v") == std::set{Source::Members});
}

TEST_CASE("a look-up by distance tells < from <=") {
  const auto atFiveMetres = [](const std::string& comparison) {
    MatchRig rig("roles a, b  config C { a(kind = 1)  where distance(a, b) " + comparison + " }  assert true");
    rig.node(1, {{"kind", 1}}).place(1, 0).place(2, 3, 4).node(3).at(0);
    return rig.changes();
  };
  CHECK(atFiveMetres("<= 5") == Lines{"opened 1 2"});
  CHECK(atFiveMetres("< 5") == Lines{});
}

TEST_CASE("a look-up by equal value follows both sides as they change") {
  MatchRig rig("roles a, b  config C { where a.next = b.rank + 1 }  assert true");
  rig.node(1, {{"next", 6}}).node(2, {{"rank", 5}}).node(3, {{"rank", 6}}).at(0);
  CHECK(rig.changes() == Lines{"opened 1 2"});
  rig.node(1, {{"next", 7}}).at(1);
  CHECK(rig.changes() == Lines{"closed 1 2", "opened 1 3"});
  rig.node(2, {{"rank", 6}}).at(2);
  CHECK(rig.changes() == Lines{"opened 1 2"});
  rig.node(1, {{"next", 8}}).node(2, {{"rank", 7}}).at(3);
  CHECK(rig.changes() == Lines{"closed 1 3"});
}

TEST_CASE("a look-up by id finds a node that comes later") {
  MatchRig rig("roles a, b  config C { where a.leader = b }  assert true");
  rig.node(1, {{"leader", 2}}).node(3, {{"leader", 3}}).at(0);
  CHECK(rig.changes() == Lines{});
  rig.node(2).at(1);
  rig.leave(2).at(2);
  rig.node(1, {{"leader", 3}}).node(3, {{"leader", 2}}).at(3);
  CHECK(rig.changes() == Lines{"opened 1 2", "closed 1 2", "opened 1 3"});
}

TEST_CASE("look-ups open and close the windows that trying every pair does") {
  const auto follow = [](const std::string& condition) {
    MatchRig rig("roles a, b  config C { where " + condition + " }  assert true");
    std::mt19937 dice(1);
    const auto below = [&](unsigned limit) { return static_cast<int>(dice() % limit); };
    std::vector<Lines> changes;
    for (int second = 0; second < 300; ++second) {
      for (int left = 1 + below(4); left > 0; --left) {
        const int node = below(12);
        const int choice = below(9);
        if (choice == 0) rig.leave(node);
        if (choice >= 1 && choice <= 5) rig.place(node, below(40) - 20);
        if (choice >= 5) rig.node(node, {{"lane", below(3)}});
      }
      rig.at(second);
      changes.push_back(rig.changes());
    }
    CHECK(rig.graphSeq.completeCount() > 100);
    return changes;
  };
  for (const std::string condition : {"distance(a, b) <= 6", "a.lane = b.lane", "a.lane = b.lane + 1",
                                      "a.lane = b.lane and distance(a, b) < 9", "a.lane = b"}) {
    CAPTURE(condition);
    // An `or` hides the condition from the planner.
    CHECK(follow(condition) == follow("(" + condition + ") or a = -1"));
  }
}

TEST_CASE("a condition is looked at again when a node that it read changes") {
  MatchRig rig("roles a  config C { a(kind = 1)  where exists n in neighbours(a) : n.v > 5 }  assert true");
  rig.node(1, {{"kind", 1}}).node(2, {{"v", 0}}).node(3, {{"v", 9}}).link(1, 2).at(0);
  CHECK(rig.changes() == Lines{});
  rig.node(2, {{"v", 6}}).at(1);
  CHECK(rig.changes() == Lines{"opened 1"});
  rig.node(2, {{"v", 0}}).link(1, 3).at(2);
  CHECK(rig.changes() == Lines{});
  rig.node(3, {{"v", 0}}).at(3);
  CHECK(rig.changes() == Lines{"closed 1"});
}

TEST_CASE("a condition on two roles is looked at again when a third node that it read changes") {
  MatchRig rig(R"(roles a, b  config C { a(kind = 1)  a -- b
                  where exists n in neighbours(b) : n != a and n.v > a.v }  assert true)");
  rig.node(1, {{"kind", 1}, {"v", 5}}).node(3, {{"v", 5}}).link(1, 2).link(2, 3).at(0);
  CHECK(rig.changes() == Lines{});
  rig.node(3, {{"v", 6}}).at(1);
  CHECK(rig.changes() == Lines{"opened 1 2"});
  rig.node(3, {{"v", 4}}).at(2);
  CHECK(rig.changes() == Lines{"closed 1 2"});
}

TEST_CASE("an error keeps a configuration from holding, and is counted if nothing else is false") {
  const auto errorsWith = [](const std::string& constraints) {
    MatchRig rig("roles a  config C { " + constraints + " }  assert true");
    rig.node(1, {{"zero", 0}, {"kind", 1}}).at(0);
    CHECK(rig.changes() == Lines{});
    return rig.errorCount();
  };
  CHECK(errorsWith("where 10 / a.zero > 1") == 1);
  CHECK(errorsWith("where not (10 / a.zero > 1)") == 1);
  CHECK(errorsWith("a(kind = 1)  where 10 / a.zero > 1") == 1);
  CHECK(errorsWith("where 10 / a.zero > 1  a(kind = 2)") == 0);
  CHECK(errorsWith("where a.zero != 0 and 10 / a.zero > 1") == 0);
  CHECK(errorsWith("where a.speed > 1") == 0);  // A station has no speed, and that is no mistake.
}

TEST_CASE("an error closes a window, and counts once for a node and instant however many pairs meet it") {
  MatchRig rig("roles a, b  config C { a(kind = 1)  a -- b  where b.v / a.v > 1 }  assert true");
  rig.node(1, {{"kind", 1}, {"v", 1}}).node(2, {{"v", 5}}).node(3, {{"v", 5}}).link(1, 2).link(1, 3).at(0);
  CHECK(rig.changes() == Lines{"opened 1 2", "opened 1 3"});
  rig.node(1, {{"v", 0}}).at(4);
  CHECK(rig.changes() == Lines{"closed 1 2", "closed 1 3"});
  REQUIRE(rig.errorCount() == 1);
  const HiddenError error =
      std::ranges::find_if(rig.graphSeq.errors(), &ErrorCount::any)->as(HiddenError::Effect::NoMatch, {});
  CHECK(error.time == 4 * kSecond);
  CHECK(rig.symbols.node(error.node) == Value::integer(1));
  CHECK(error.detail.find("zero") != std::string::npos);
}

}  // namespace termos
