// A run without violations must have earned that, and must not be warned of what is as it should be.

#include "silence.h"

namespace termos::testing {
namespace {

TEST_CASE_FIXTURE(Silence, "a name that the input never showed is a doubt for a negative scenario too") {
  checkDoubted("scenario s { roles v  config Fast { where v.sped > 8 }  assert false }", kCars,
               "did you mean `speed`?");
  checkDoubted("scenario s { roles v  v -> any : rreq(sqe = 1)  assert false }", kCars, "a field `sqe` of `rreq`");
  checkDoubted("scenario s { roles v  v -> any : rreq(rssi = -60)  assert false }", kCars, "`rreq` on a send");
  checkDoubted("scenario s { roles a, b  config C { a -- b : raido }  assert false }", kCars, "a link label `raido`");
  checkDoubted("link r <= 9  scenario s { roles a, b  config C { a -- b }  assert false }",
               R"({"t":0,"event":"link","node":"a","peer":"b"})", "never showed a position");
}

TEST_CASE_FIXTURE(Silence, "a guarded name and the field of a message that never came are no doubts") {
  checkQuiet("scenario s { roles v  config C { where has(v.load) and v.load > 8 }  assert false }", kCars);
  checkQuiet("scenario s { roles v  m = v -> any : rreq where has(m.ttl) and m.ttl = 0  assert false }", kCars);
  checkQuiet("scenario s { roles v  v does crash(code = 1)  assert false }", kCars);
  const Finished slip = replay("scenario s { roles v  config C { where has(v.sped) }  assert false }", kCars);
  CHECK(slip.status == 0);
  CHECK_CONTAINS(slip.err, "did you mean `speed`?");
}

TEST_CASE_FIXTURE(Silence, "an invariant that held and a forbidden message that never came raise no warning") {
  checkQuiet("scenario s { roles v  config Fast { where v.speed > 50 }  wait 1s  assert false }", kCars);
  checkQuiet("scenario s { roles v  v -> any : rreq  assert { without v -> any : rerr { wait 1s } } }", kCars);
  checkQuiet("scenario s { roles v  any -> v : rreq  consider rreq2 { assert { v -> any : rrep } } }", kCars);
  checkQuiet("scenario s { roles v  v -> any : rerr  assert false }", kCars);
  const auto warnings = [&](const std::string& scenario) { return query(replay(scenario, kCars).out, ".warnings[]"); };
  CHECK_CONTAINS(warnings("scenario s { roles v  v does hlat  assert false }"), "it showed `halt`");
  CHECK_CONTAINS(warnings("scenario s { roles v  v does rreq  assert false }"), "never showed `rreq` as an action");
  CHECK_CONTAINS(warnings("scenario s { roles v  v does ask  v does crash  assert false }"), "never started a run");
}

TEST_CASE_FIXTURE(Silence, "an equation between kinds that never agree is warned of") {
  for (const char* rule :
       {"v -> any : rreq(flag = 1)", "v -> any : rreq(to = 3)", "v -> any : rreq(to = v)",
        "m = v -> any : rreq where m.seq + 0 = m.flag", "config C { v(on = \"true\") }",
        "m = v -> any : rreq where [\"x\"] includes m.seq", "v -> any : rreq(seq = $n)  v -> any : rreq(to = $n)"}) {
    const Finished finished = replay(std::string("scenario s { roles v ") + rule + " assert false }", kCars);
    CHECK_CONTAINS(query(finished.out, ".warnings[]"), "can never equal");
  }
  checkQuiet("scenario s { roles v  v -> any : rreq(flag = false, seq = 2.0, to = [v])  assert false }", kCars);
}

const std::string kRoad = R"({"t":0,"event":"node","node":"car","attrs":{"lane":1,"speed":"30.5","gap":0}}
{"t":0,"event":"node","node":"van","attrs":{"lane":1,"speed":10,"gap":4}}
{"t":0,"event":"node","node":"rsu"}
{"t":1,"event":"link","node":"car","peer":"rsu"}
{"t":2,"event":"link","node":"car","peer":"van"}
{"t":3,"event":"action","node":"car","name":"brake"}
{"t":9,"event":"tick"}
)";

TEST_CASE_FIXTURE(Silence, "an error that keeps a configuration from holding is told with its node and time") {
  const auto rule = [](const std::string& config, const std::string& steps = "") {
    return "scenario s { roles a, b  config C { a -- b  " + config + " }  " + steps + "  assert false }";
  };
  checkDoubted(rule("where a = \"car\" and exists v in neighbours(a) : v.lane = a.lane"), kRoad,
               "first at t=1 for node car: node rsu has no attribute 'lane'; so its configuration did not hold");
  checkDoubted(rule("where a.speed > 20"), kRoad, "`a.speed > 20` (line 1) could not be evaluated");
  checkDoubted(rule("where a.speed > 20", "a does brake"), kRoad, "for node car");
  checkDoubted(rule("where b.lane / a.gap > 1"), kRoad, "first at t=2 for node car: division by zero");
  checkDoubted(rule("a(lane = 1 / b.gap + 1)"), kRoad, "division by zero");
  checkDoubted(
      "scenario s { roles a, b  config C { a -/- b }  config D { a -- b  where a.speed > 20 }  change D "
      "assert false }",
      kRoad, "`a.speed > 20`");
  const Finished listed =
      runTermos({"matches", folder.write("listed.termos", rule("where a.speed > 20")), "--trace", "-"}, kRoad);
  CHECK_CONTAINS(listed.err, "`a.speed > 20` (line 1) could not be evaluated");
}

TEST_CASE_FIXTURE(Silence, "a role without the attribute and an error that changes nothing are ordinary non-matches") {
  checkQuiet("scenario s { roles a  config C { where a.lane > 1 }  assert false }", kRoad);
  checkQuiet("scenario s { roles a, b  config C { a -- b  where a.lane > b.lane }  assert false }", kRoad);
  checkQuiet("scenario s { roles a  config C { where a.gap > 0 and 1 / a.gap > 1 }  assert false }", kRoad);
  checkQuiet("scenario s { roles a  config C { where a.speed > 20  a(lane = 2) }  assert false }", kRoad);
  checkQuiet(
      "scenario s { roles a  config C { where exists v in neighbours(a) : has(v.lane) and v.lane = 2 } "
      "assert false }",
      kRoad);
}

TEST_CASE_FIXTURE(Silence, "a first deadline that overflows is always a doubt") {
  const Finished finished = replay("scenario s { roles a  within 100000000min { a does ask }  assert false }",
                                   R"({"t":9000000000,"event":"action","node":"a","name":"ask"})", {});
  CHECK(finished.status == 3);
  CHECK_CONTAINS(query(finished.out, ".doubts[]"), "the due time overflows; so no run started");
}

TEST_CASE_FIXTURE(Silence, "runs that a leave ended inside their assert are counted") {
  const Finished finished =
      replay("scenario s { roles a  a does relay  wait 1s  assert { without a does relay { wait 5s } } }",
             R"({"t":0,"event":"action","node":"restarts","name":"relay"}
{"t":1.5,"event":"action","node":"leaves early","name":"relay"}
{"t":2,"event":"leave","node":"restarts"}
{"t":2,"event":"leave","node":"leaves early"}
{"t":3,"event":"node","node":"restarts"}
{"t":3,"event":"action","node":"restarts","name":"relay"}
{"t":20,"event":"tick"})");
  CHECK(query(finished.out, ".scenarios.s | [.pass, .inconclusive, .left_in_assert]") == "[1,2,1]");
  CHECK(query(finished.out, ".warning_kinds") == R"(["left_in_assert"])");
}

TEST_CASE_FIXTURE(Silence, "a packet that goes round a loop is one incident") {
  const std::string rule =
      "scenario loop { roles n  n -> any : data(uid = $u)  assert { without any -> n : data(uid = $u) { wait 2s } } }";
  for (const char* peers : {R"(,"peer":"a")", ""}) {
    const Finished finished =
        replay(rule, std::string(R"({"t":1,"event":"send","node":"a","name":"data","id":1,"fields":{"uid":7}}
{"t":1.1,"event":"send","node":"b","name":"data","id":2,"fields":{"uid":7}}
{"t":1.2,"event":"receive","node":"a","name":"data","id":2,"fields":{"uid":7}}
{"t":1.3,"event":"receive","node":"b","name":"data","id":)") +
                         (*peers != 0 ? "3" : "1") + peers + R"(,"fields":{"uid":7}})");
    CHECK_CONTAINS(finished.err, "#1 loop recurred 1 time");
  }
}

}  // namespace
}  // namespace termos::testing
