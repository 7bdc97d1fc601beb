// Matches that leave roles free, and the questions that runs ask about them.

#include "rig.h"

namespace termos {
namespace {

constexpr int kFree = MatchRig::kFree;
constexpr const char* kApproach =
    "roles a, b  config Far { a -/- b }  config Near { a -- b }  a does call  change Near  assert true";

}  // namespace

TEST_CASE("the root stands for every window of the first configuration, and nothing is stored") {
  MatchRig rig("roles a, b  config C { a(kind = 1)  a -/- b }  a does x  assert true", {.matchLimit = 0});
  rig.node(1, {{"kind", 1}}).node(2, {{"kind", 1}}).node(3).node(4).link(1, 3).at(0);
  rig.leave(4).at(1);
  CHECK(rig.changes() == Lines{});
  CHECK(!rig.graphSeq.overflowed());
  CHECK(rig.fillings(rig.root(), only(0) | only(1)) == Lines{"1 2", "2 1", "2 3"});
  CHECK(rig.fillings(rig.root(), 0, {2, kFree}) == Lines{"2 _"});
  CHECK(rig.fillings(rig.root(), 0, {3, kFree}) == Lines{});
  CHECK(rig.fillings(rig.root(), 0, {1, 3}) == Lines{});
  CHECK(rig.fillings(rig.root(), 0, {1, 1}) == Lines{});
  CHECK(rig.fillings(rig.root(), 0, {1, 4}) == Lines{});
}

TEST_CASE("filling a role fills those that links tie to it, and no others") {
  MatchRig rig("roles a, b, c  config C { a -- b }  a does x  c does y  assert true");
  rig.link(1, 2).link(1, 3).node(4).at(0);
  CHECK(rig.fillings(rig.root(), 0, {1}) == Lines{"1 2 _", "1 3 _"});
  CHECK(rig.fillings(rig.hold(rig.root(), {1, 2}), only(2)) == Lines{"1 2 3", "1 2 4"});
}

TEST_CASE("a free role must have the value that a bound one gave their variable") {
  MatchRig rig("roles a, b  config C { a(lane = $l)  b(lane = $l) }  a does x  b does y  assert true");
  rig.node(1, {{"lane", 7}}).node(2, {{"lane", 7}}).node(3, {{"lane", 8}}).node(4).at(0);
  const Match& match = rig.hold(rig.root(), {1});
  CHECK(rig.fillings(match, only(1)) == Lines{"1 2 $7"});
  rig.node(2, {{"lane", 8}}).node(3, {{"lane", 7}}).at(1);
  CHECK(rig.fillings(match, only(1)) == Lines{"1 3 $7"});
  rig.node(1, {{"lane", 8}}).at(2);
  CHECK(rig.changes() == Lines{"closed 1 _ $7"});
}

TEST_CASE("a window that was never stored opened when the last of its constraints began to hold") {
  MatchRig rig("roles a, b  config C { a(kind = 1)  a -/- b }  a does x  assert true");
  rig.node(1).node(2).link(1, 3).at(0);
  rig.node(1, {{"kind", 1}}).at(1);
  rig.unlink(1, 3).at(2);
  rig.node(4).at(3);
  rig.node(1, {{"kind", 1}}).node(2, {{"kind", 5}}).at(4);
  CHECK(rig.graphSeq.opening(rig.assign({1, 2})) == 1 * kSecond);
  CHECK(rig.graphSeq.opening(rig.assign({1, 3})) == 2 * kSecond);
  CHECK(rig.graphSeq.opening(rig.assign({1, 4})) == 3 * kSecond);
  CHECK(rig.graphSeq.opening(rig.assign({1, kFree})) == 1 * kSecond);
  CHECK(rig.graphSeq.latestFit(only(1)) == 3 * kSecond);
}

TEST_CASE("a filling that moves on is split off, and the rest stays") {
  MatchRig rig(kApproach);
  rig.crowd(5).at(0);
  const Match& match = rig.hold(rig.root(), {1});
  rig.link(1, 2).link(3, 4).at(1);
  CHECK(rig.changes() == Lines{"split 1 2", "advanced 1 2"});
  CHECK(rig.fillings(match, only(1)) == Lines{"1 0", "1 3", "1 4"});
  CHECK(rig.graphSeq.completeCount() == 4);  // Each link in both orders: what a holder hears of is not counted again.
  rig.unlink(1, 2).at(2);
  rig.leave(1).at(3);
  CHECK(rig.changes() == Lines{"closed 1 2", "closed 1 _"});
}

TEST_CASE("a match that nobody holds any more is not followed") {
  MatchRig rig(kApproach);
  rig.crowd(3).at(0);
  rig.graphSeq.release(rig.hold(rig.root(), {1}));
  CHECK(rig.graphSeq.needsTidying(kSecond));
  rig.link(1, 2).at(1);
  rig.leave(1).at(2);
  CHECK(rig.changes() == Lines{});
}

TEST_CASE("a change far from the bound nodes reaches a match whose free role it concerns") {
  MatchRig rig(R"(roles a, b  config Off { b(on = 0) }  config On { b(on = 1) }
                  a does x  change On  assert true)");
  rig.node(1).node(2, {{"on", 0}}).node(3, {{"on", 0}}).at(0);
  rig.hold(rig.root(), {1});
  rig.node(2, {{"on", 1}}).node(3, {{"on", 2}}).at(1);
  CHECK(rig.changes() == Lines{"split 1 2", "advanced 1 2"});
}

TEST_CASE("a role that stays free through a change takes only the nodes that were there before it") {
  MatchRig rig(R"(roles a, b  config Off { a(on = 0) }  config On { a(on = 1) }
                  a does x  change On  b does y  assert true)");
  rig.node(1, {{"on", 0}}).node(2).node(3).at(0);
  const Match& match = rig.hold(rig.root(), {1});
  rig.node(4).at(1);
  rig.node(1, {{"on", 1}}).node(5).at(2);
  CHECK(rig.changes() == Lines{"advanced 1 _"});
  rig.leave(3).at(3);
  rig.node(3).node(6).at(4);
  CHECK(rig.fillings(match, only(1)) == Lines{"1 2", "1 4"});
  CHECK(rig.windows(rig.hold(match, {1, 4})) == "1 4 at 1 2");
}

TEST_CASE("a held match closes when its gap has run out") {
  MatchRig rig(R"(roles a  config One { a(k = 1) }  config Two { a(k = 2) }
                  a does x  change Two gap 2s  assert true)");
  rig.node(1, {{"k", 1}}).at(0);
  const Match& match = rig.hold(rig.root(), {1});
  rig.node(1, {{"k", 0}}).at(1);
  CHECK(match.gapFrom == kSecond);
  rig.at(3);
  CHECK(rig.changes() == Lines{});
  rig.at(4);
  CHECK(rig.changes() == Lines{"closed 1"});
}

TEST_CASE("runs of a later window start in stored matches, which are found by their nodes") {
  MatchRig rig("roles a, b  config Far { a -/- b }  config Near { a -- b }  change Near  a does x  assert true");
  const auto startsFor = [&](const std::vector<Assignment>& hints) {
    std::vector<Match*> starts;
    rig.graphSeq.findStarts(hints, starts);
    Lines lines;
    for (const Match* match : starts) lines.add(rig.show(match->assignment));
    return lines;
  };
  rig.crowd(4).link(1, 0).at(0);
  rig.link(1, 2).link(1, 3).at(1);
  CHECK(rig.graphSeq.rootIfStarting() == nullptr);
  CHECK(startsFor({rig.assign({1})}) == Lines{"1 2", "1 3"});
  CHECK(startsFor({rig.assign({1}), rig.assign({kFree, 2})}) == Lines{"1 2", "1 3"});
  CHECK(startsFor({rig.assign({3, 1})}) == Lines{"3 1"});
  rig.unlink(1, 2).at(2);
  CHECK(startsFor({rig.assign({1})}) == Lines{"1 3"});
}

TEST_CASE("two matches that were narrowed to the same nodes are twins") {
  MatchRig rig(kApproach);
  rig.crowd(4).at(0);
  const Match& first = rig.hold(rig.root(), {1, 2});
  const Match& other = rig.hold(rig.root(), {2, 1});
  const Match& second = rig.hold(rig.root(), {1, 2});
  const auto any = [](const Match&) { return true; };
  CHECK(rig.graphSeq.findTwin(first, first.assignment, any) == &second);
  CHECK(rig.graphSeq.findTwin(other, other.assignment, any) == nullptr);
}

}  // namespace termos
