// From match changes, events and time to verdicts.

#include "rig.h"

namespace termos {
namespace {

/// Node 1 is the only one that fits `a`, and is linked to 2 from second 0.
const std::string kPair = "roles a, b  config Near { a(kind = 1)  a -- b } ";

void linkPair(RunsRig& rig) { rig.node(1, {{"kind", 1}}).link(1, 2).at(0); }

}  // namespace

TEST_CASE("each starting event starts a run, and one event may advance many") {
  RunsRig rig("roles a  a does ask(n = $n)  assert { a does answer(n = $n) }");
  rig.does(1, "ask", {{"n", 5}}).does(2, "ask", {{"n", 5}}).at(0);
  rig.does(1, "ask", {{"n", 5}}).does(1, "ask", {{"n", 6}}).does(1, "ask").at(1);
  rig.does(1, "answer", {{"n", 5}}).at(2);
  CHECK(rig.verdicts() == Lines{"pass done 1 from 0 to 2", "pass done 1 from 1 to 2"});
  rig.runs.finish(false);
  CHECK(rig.verdicts() == Lines{"pending end 2 from 0 to 2", "pending end 1 from 1 to 2"});
}

TEST_CASE("at a strict end, only a run inside its assert fails") {
  RunsRig rig("roles a  a does x  a does y  assert { a does z }");
  rig.does(1, "x").does(2, "x").does(2, "y").at(3);
  rig.runs.finish(true);
  CHECK(rig.verdicts() == Lines{"inconclusive end 1 from 3 to 3", "fail end 2 from 3 to 3"});
}

TEST_CASE("a receive must have the id of its send, and the sender or nobody as its peer") {
  RunsRig rig(kPair + "a -> b : m  assert true");
  linkPair(rig);
  rig.sends(1, 2, "m", 7).sends(1, 3, "m", 8).at(1);
  rig.receives(2, 1, "m", 8).receives(2, 3, "m", 7).at(2);
  CHECK(rig.verdicts() == Lines{});
  rig.receives(2, RunsRig::kNoPeer, "m", 7).at(3);
  CHECK(rig.verdicts() == Lines{"pass done 1 2 from 1 to 3"});
}

TEST_CASE("an event at the deadline is in time, and a deadline between instants keeps its own time") {
  RunsRig rig("roles a  a does ask  assert within 2s { a does answer }");
  rig.does(1, "ask").does(2, "ask").at(0);
  rig.does(3, "ask").at(1);
  rig.does(1, "answer").at(2);
  CHECK(rig.verdicts() == Lines{"pass done 1 from 0 to 2", "fail deadline 2 from 0 to 2"});
  rig.does(3, "answer").at(9);
  CHECK(rig.verdicts() == Lines{"fail deadline 3 from 1 to 3"});
}

TEST_CASE("a wait fires before a within that is due at the same time") {
  RunsRig rig("roles a  a does x  assert within 2s { wait 2s }");
  rig.does(1, "x").at(0);
  rig.at(5);
  CHECK(rig.verdicts() == Lines{"pass done 1 from 0 to 2"});
}

TEST_CASE("a window closes before the events of its instant, and fails a run unless the assert excuses that") {
  const auto verdictOf = [](const std::string& assertion) {
    RunsRig rig(kPair + "a does ask " + assertion + " { b does answer }");
    linkPair(rig);
    rig.does(1, "ask").at(1);
    rig.does(2, "answer").unlink(1, 2).at(2);
    return rig.verdicts();
  };
  CHECK(verdictOf("assert") == Lines{"fail change 1 2 from 1 to 2"});
  CHECK(verdictOf("assert unless change") == Lines{"inconclusive change 1 2 from 1 to 2"});
}

TEST_CASE("consider forbids only the events that no step takes") {
  RunsRig rig("roles a  a does go  assert { consider x, y { a does x  a does y } }");
  rig.does(1, "go").does(2, "go").at(0);
  rig.does(1, "x").does(1, "other").does(1, "y").does(2, "x").does(2, "x").at(1);
  CHECK(rig.verdicts() == Lines{"pass done 1 from 0 to 1", "fail forbidden 2 from 0 to 1"});
}

TEST_CASE("two steps that accept one event are an error, and an error in a filter outranks that") {
  RunsRig rig(R"(roles a  a does go
                 assert { par { a does x } and { a does x } and { m = a does x where 1 / m.n > 5 } })");
  rig.does(1, "go").does(2, "go").at(0);
  rig.does(1, "x", {{"n", 1}}).does(2, "x", {{"n", 0}}).at(1);
  CHECK(rig.verdicts() == Lines{"error ambiguous 1 from 0 to 1", "error expression 2 from 0 to 1"});
}

TEST_CASE("a result is held back until its match is complete, and is lost if it never is") {
  RunsRig rig(R"(roles a  config Off { a(on = 0) }  config On { a(on = 1) }
                 m = a does x  check m.n > 0  change On  assert true)");
  rig.node(1, {{"on", 0}}).node(2, {{"on", 0}}).at(0);
  for (const int node : {1, 2}) rig.does(node, "x", {{"n", 0}}).does(node, "x").does(node, "x", {{"n", 1}});
  rig.at(1);
  CHECK(rig.verdicts() == Lines{});
  rig.node(1, {{"on", 1}}).node(2, {{"on", 2}}).at(2);
  CHECK(rig.verdicts() ==
        Lines{"inconclusive check 1 from 1 to 1", "error expression 1 from 1 to 1", "pass done 1 from 1 to 2"});
  CHECK(rig.subject.tally.runs == 3);
  CHECK(rig.runs.count() == 0);
}

TEST_CASE("inconclusive runs that are only counted take the room of one") {
  RunsRig rig(R"(roles a  config Off { a(on = 0) }  config On { a(on = 1) }
                 m = a does x  check m.n > 0  change On  assert true)",
              EngineOptions());
  rig.node(1, {{"on", 0}}).at(0);
  for (int second = 1; second <= 50; ++second) rig.does(1, "x", {{"n", 0}}).at(second);
  CHECK(rig.runs.count() == 1);
  rig.node(1, {{"on", 1}}).at(51);
  CHECK(rig.count(Outcome::Inconclusive) == 50);
}

TEST_CASE("a run with a free role stands for the nodes that were there when it started, each once") {
  RunsRig rig("roles a, b  a does ask  within 9s { b does answer }  assert false");
  rig.node(2).at(0);
  rig.does(1, "ask").node(3).at(1);
  CHECK(rig.runs.count() == 1);
  rig.node(4).at(2);
  for (const int node : {1, 2, 2, 3, 4}) rig.does(node, "answer");
  rig.at(3);
  CHECK(rig.verdicts() == Lines{"fail check 1 2 from 1 to 3", "fail check 1 3 from 1 to 3"});
}

TEST_CASE("a forbidden event at a node ends the run only for that node in the free role") {
  RunsRig rig("roles a, b  a does ask  without b does refuse { b does answer }  assert false");
  rig.crowd(4).does(3, "refuse").at(0);
  rig.does(1, "ask").at(1);
  rig.does(2, "refuse").at(2);
  rig.does(2, "answer").does(3, "answer").at(3);
  CHECK(rig.verdicts() == Lines{"fail check 1 3 from 1 to 3"});
}

TEST_CASE("once per holds a start back for its period, which a start that is held back does not prolong") {
  RunsRig rig("roles a  once per $n for 5s  a does x(n = $n)  assert true");
  rig.does(1, "x", {{"n", 1}}).at(0);
  rig.does(1, "x", {{"n", 1}}).does(1, "x", {{"n", 2}}).does(2, "x", {{"n", 1}}).at(5);
  rig.does(1, "x", {{"n", 1}}).at(6);
  CHECK(rig.verdicts() == Lines{"pass done 1 from 0 to 0", "pass done 1 from 5 to 5", "pass done 2 from 5 to 5",
                                "pass done 1 from 6 to 6"});
}

TEST_CASE("once per remembers for each match, so a newcomer in a free role gets a run of its own") {
  RunsRig rig("roles a, b  once per $n  a does ask(n = $n)  within 9s { b does answer }  assert true");
  rig.node(2).does(1, "ask", {{"n", 1}}).at(0);
  rig.node(3).at(1);
  rig.does(1, "ask", {{"n", 1}}).at(2);
  rig.does(1, "ask", {{"n", 1}}).at(3);
  rig.does(2, "answer").does(3, "answer").at(4);
  CHECK(rig.verdicts() == Lines{"pass done 1 2 from 0 to 4", "pass done 1 3 from 2 to 4"});
}

TEST_CASE("an await is taken at the first instant at which it is true") {
  RunsRig rig("roles a  m = a does x  assert { await a.v > m.n and a.on = 1 }");
  rig.node(1, {{"v", 5}, {"on", 1}}).does(1, "x", {{"n", 4}}).does(1, "x", {{"n", 5}}).at(0);
  CHECK(rig.verdicts() == Lines{"pass done 1 from 0 to 0"});
  rig.node(1, {{"v", 6}, {"on", 0}}).at(1);
  rig.node(1, {{"v", 5}, {"on", 1}}).at(2);
  CHECK(rig.verdicts() == Lines{});
  rig.node(1, {{"v", 6}}).at(3);
  CHECK(rig.verdicts() == Lines{"pass done 1 from 0 to 3"});
}

TEST_CASE("a scenario that outgrows its runs is stopped, and dismissing it frees them") {
  RunsRig rig("roles a  a does x  assert { a does y }", {.limits = {.runs = 2}});
  rig.does(1, "x").does(2, "x").at(0);
  CHECK(!rig.subject.isStopped());
  rig.does(3, "x").does(1, "y").at(1);
  CHECK(rig.subject.isStopped());
  CHECK(rig.verdicts() == Lines{});
  rig.runs.dismiss(rig.subject);
  CHECK(rig.runs.count() == 0);
  CHECK(rig.subject.matchCount == 0);
}

}  // namespace termos
