// When windows open, follow each other and close.

#include "rig.h"

namespace termos {
namespace {

const MatchRig::Setup kListing{.listMatches = true};

std::string handOver(const std::string& gap) {
  return R"(roles car, old, new
            config Before { car(kind = 1)  car -- old  car -/- new }
            config After { car -/- old  car -- new }
            change After )" +
         gap + " assert true";
}

}  // namespace

TEST_CASE("a window lasts for as long as its configuration holds, in each order of the roles") {
  MatchRig rig("roles a, b  config C { a -- b }  assert true");
  rig.link(1, 2).node(3).at(0);
  CHECK(rig.changes() == Lines{"opened 1 2", "opened 2 1"});
  rig.link(1, 2, "other").at(1);
  rig.unlink(1, 2).link(1, 2).at(2);
  CHECK(rig.changes() == Lines{});
  rig.unlink(1, 2).link(2, 3).at(3);
  CHECK(rig.changes() == Lines{"closed 1 2", "closed 2 1", "opened 2 3", "opened 3 2"});
  rig.leave(3).at(4);
  CHECK(rig.changes() == Lines{"closed 2 3", "closed 3 2"});
  CHECK(rig.graphSeq.completeCount() == 4);
}

TEST_CASE("a window opens once when several of its constraints begin to hold together") {
  MatchRig rig("roles a, b, c  config C { a(kind = 1)  c(kind = 3)  a -- b  b -- c  a -/- c }  assert true");
  rig.link(1, 3).at(0);
  rig.node(1, {{"kind", 1}}).node(3, {{"kind", 3}}).link(1, 2).link(2, 3).unlink(1, 3).at(1);
  CHECK(rig.changes() == Lines{"opened 1 2 3"});
}

TEST_CASE("a link that moves between the labels asked for keeps its window") {
  MatchRig rig("roles a, b  config C { a(kind = 1)  a -- b : close | near }  assert true",
               {.declarations = "link close <= 10  link near <= 20  link far <= 30"});
  rig.node(1, {{"kind", 1}}).place(1, 0).place(2, 21).at(0);
  CHECK(rig.changes() == Lines{});
  rig.place(2, 20).at(1);
  CHECK(rig.changes() == Lines{"opened 1 2"});
  rig.place(2, 5).at(2);
  CHECK(rig.changes() == Lines{});
  rig.place(2, 25).at(3);
  CHECK(rig.changes() == Lines{"closed 1 2"});
}

TEST_CASE("a new value of a variable is a new match") {
  MatchRig rig("roles a, b  config C { a(kind = 1)  a -- b : $label }  assert true");
  rig.node(1, {{"kind", 1}}).link(1, 2, "slow").at(0);
  rig.link(1, 2, "fast").at(1);
  CHECK(rig.changes() == Lines{"opened 1 2 $slow", "closed 1 2 $slow", "opened 1 2 $fast"});
}

TEST_CASE("a variable keeps its value through the sequence") {
  MatchRig rig(R"(roles a  config Off { a(on = 0, lane = $l) }  config On { a(on = 1, lane = $l) }
                  change On  assert true)",
               kListing);
  rig.node(1, {{"on", 0}, {"lane", 7}}).node(2, {{"on", 0}, {"lane", 7}}).at(0);
  rig.node(1, {{"on", 1}}).node(2, {{"on", 1}, {"lane", 8}}).at(1);
  CHECK(rig.stillOpen() == Lines{"1 $7 at 0 1"});
}

TEST_CASE("a match needs a window of each configuration, and dates the first from when it last began") {
  MatchRig rig("roles a, b  config Far { a(kind = 1)  a -/- b }  config Near { a -- b }  change Near  assert true",
               kListing);
  rig.node(1, {{"kind", 1}}).node(2).node(3).at(0);
  rig.node(4).at(1);
  rig.link(1, 2).link(2, 3).at(2);
  rig.link(1, 5).at(3);  // 5 comes linked, so it was never far.
  CHECK(rig.changes() == Lines{});
  rig.unlink(1, 2).at(4);
  CHECK(rig.changes() == Lines{"1 2 at 0 2"});
  rig.link(1, 2).link(1, 4).at(6);
  CHECK(rig.stillOpen() == Lines{"1 2 at 4 6", "1 4 at 1 6"});
  CHECK(rig.graphSeq.completeCount() == 3);
}

TEST_CASE("the next configuration begins only when the earlier one stops holding") {
  MatchRig rig("roles a  config Slow { where a.v < 10 }  config Moving { where a.v > 5 }  change Moving  assert true",
               kListing);
  rig.node(1, {{"v", 0}}).at(0);
  rig.node(1, {{"v", 7}}).at(1);
  CHECK(rig.stillOpen() == Lines{});
  rig.node(1, {{"v", 10}}).at(2);
  CHECK(rig.stillOpen() == Lines{"1 at 0 2"});
}

TEST_CASE("a sequence that breaks off is no match") {
  MatchRig rig(R"(roles a  config One { a(k = 1) }  config Two { a(k = 2) }
                  change Two  change One  assert true)",
               kListing);
  int second = 0;
  for (const int k : {1, 2, 3, 1, 2, 1, 2, 1}) rig.node(9, {{"k", k}}).at(second++);
  CHECK(rig.changes() == Lines{"9 at 3 4 5"});
  CHECK(rig.stillOpen() == Lines{"9 at 5 6 7"});
}

TEST_CASE("a gap lets the next configuration begin up to its length later, and no longer") {
  const auto matchesIfLinkedAt = [](const std::string& gap, int second) {
    MatchRig rig(handOver(gap), kListing);
    rig.node(1, {{"kind", 1}}).link(1, 2).node(3).at(0);
    rig.unlink(1, 2);
    if (second > 1) rig.at(1);
    rig.link(1, 3).at(second);
    return rig.stillOpen();
  };
  CHECK(matchesIfLinkedAt("", 1) == Lines{"1 2 3 at 0 1"});
  CHECK(matchesIfLinkedAt("", 2) == Lines{});
  CHECK(matchesIfLinkedAt("gap 2s", 1) == Lines{"1 2 3 at 0 1"});
  CHECK(matchesIfLinkedAt("gap 2s", 3) == Lines{"1 2 3 at 0 3"});
  CHECK(matchesIfLinkedAt("gap 2s", 4) == Lines{});
}

TEST_CASE("a gap may begin with the new link as well as with the loss of the old") {
  MatchRig rig(handOver("gap 2s"), kListing);
  rig.node(1, {{"kind", 1}}).link(1, 2).node(3).node(4).at(0);
  rig.link(1, 3).at(1);
  rig.link(1, 4).at(2);
  rig.unlink(1, 2).at(4);  // Three seconds after the link to 3, and two after that to 4.
  CHECK(rig.stillOpen() == Lines{"1 2 4 at 0 4"});
}

TEST_CASE("a node that comes during a gap was not in the earlier window") {
  MatchRig rig(handOver("gap 5s"), kListing);
  rig.node(1, {{"kind", 1}}).link(1, 2).at(0);
  rig.node(3).at(1);
  rig.unlink(1, 2).node(4).at(2);
  rig.node(5).at(3);
  rig.link(1, 3).link(1, 4).link(1, 5).at(4);
  CHECK(rig.stillOpen() == Lines{"1 2 3 at 1 4"});
}

TEST_CASE("an absent role takes each node that has been away since the window opened") {
  MatchRig rig(R"(roles a, b  config Alone { a(kind = 1)  absent b }  config Joined { a -- b }
                  change Joined  assert true)",
               kListing);
  rig.node(2).node(3).node(4).at(0);
  rig.node(1, {{"kind", 1}}).leave(2).at(1);
  rig.leave(3).at(2);  // Its leaving opens no window.
  rig.node(6).at(3);   // It comes without a link.
  rig.link(1, 2).link(1, 3).link(1, 4).link(1, 5).link(1, 6).at(4);
  CHECK(rig.stillOpen() == Lines{"1 2 at 1 4", "1 5 at 1 4"});
}

TEST_CASE("a role that becomes absent is the node that leaves") {
  MatchRig rig("roles a, b  config Both { a -- b }  config Left { absent b }  change Left  assert true");
  rig.link(1, 2).link(1, 3).at(0);
  rig.unlink(1, 3).leave(2).at(1);
  CHECK(rig.changes() == Lines{"opened 1 2"});
  rig.node(2).at(2);
  CHECK(rig.changes() == Lines{"closed 1 2"});
}

TEST_CASE("an instant's many changes come in portions, each change once") {
  MatchRig rig("roles a  assert true");
  rig.crowd(300).at(0);
  Lines expected;
  for (int id = 0; id < 300; ++id) expected.add(fmt::format("opened {}", id));
  CHECK(rig.changes() == expected);
  CHECK(rig.portions > 1);
}

TEST_CASE("the limit counts the matches that GraphSeq keeps for itself, while it keeps them") {
  MatchRig rig(R"(roles a, b  config Behind { where a.v < b.v }  config Ahead { where a.v > b.v }
                  change Ahead  assert true)",
               {.matchLimit = 3});
  rig.node(1, {{"v", 1}}).node(2, {{"v", 2}}).node(3, {{"v", 3}}).at(0);
  rig.leave(3).at(1);
  rig.node(4, {{"v", 4}}).at(2);
  CHECK(!rig.graphSeq.overflowed());
  rig.node(5, {{"v", 4}}).at(3);
  CHECK(rig.graphSeq.overflowed());
  CHECK(rig.graphSeq.nextChanges().empty());
}

TEST_CASE("matches that are kept only for a holder do not count towards the limit") {
  MatchRig rig("roles a  assert true", {.matchLimit = 3});
  rig.crowd(10).at(0);
  CHECK(rig.changes().list.size() == 10);
  CHECK(!rig.graphSeq.overflowed());
}

}  // namespace termos
