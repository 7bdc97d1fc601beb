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

TEST_CASE("each window opens once, whether an instant changes most nodes or a few") {
  constexpr int kNodes = 60;
  Rig rig(R"(
    link near <= 3
    scenario overtaken {
      roles a, b
      config Behind { a -- b  a(lane = $lane)  b(lane = $lane)  where b.pos > a.pos }
      assert true
    })");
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
}

}  // namespace termos
