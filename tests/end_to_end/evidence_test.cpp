// An alert shows the state that broke the rule.

#include "silence.h"

namespace termos::testing {
namespace {

const std::string kLoopRule = R"(
define path(a, d) = closure x from a : if x != d and has(x.route[d]) then x.route[d].next else []
scenario loop_free { roles a  config Loop { a.route[$d]  where path(a, $d) includes a }  wait 2s  assert false })";

/// On the way to node 9, nodes 1 and 6 point at each other, and so do 2 and 3.
const std::string kTwoLoops = R"({"t":0,"event":"put","node":1,"name":"route","key":9,"fields":{"next":6}}
{"t":0,"event":"put","node":2,"name":"route","key":9,"fields":{"next":3}}
{"t":1,"event":"put","node":6,"name":"route","key":9,"fields":{"next":1}}
{"t":2,"event":"put","node":3,"name":"route","key":9,"fields":{"next":2}}
{"t":9,"event":"tick"}
)";

TEST_CASE_FIXTURE(Silence, "a loop is one alert that shows its path") {
  const Finished finished = replay(kLoopRule, kTwoLoops, {"--verdicts", folder / "lines", "--junit", folder / "junit"});
  CHECK_CONTAINS(finished.err, "Loop begins to hold\n  t=3       path(a, $d) goes 6 → 1 → 6\n");
  CHECK_CONTAINS(finished.err, "#1 loop_free recurred 1 time up to t=3, at nodes 6, 1\n");
  CHECK_CONTAINS(finished.err, "FAIL #2 loop_free at t=4");
  CHECK_FALSE(contains(finished.err, "#3"));
  CHECK(query(readFile(folder / "lines"), R"(select(.roles.a == "6") | .witness.paths)") ==
        R"json([{"text":"path(a, $d)","nodes":["6","1","6"]}])json");
  CHECK_CONTAINS(readFile(folder / "junit"), "goes 2 → 3 → 2");
}

TEST_CASE_FIXTURE(Silence, "a broken invariant shows the values that it read") {
  const Finished finished = replay("scenario slow { roles v  config Fast { where v.speed > 8 }  assert false }",
                                   R"({"t":1,"event":"position","node":"c","x":60,"y":35.5,"attrs":{"speed":31.2}})",
                                   {"--verdicts", folder / "lines"});
  CHECK_CONTAINS(finished.err, "v.speed is 31.2");
  CHECK_CONTAINS(finished.err, "35.5");
  CHECK(query(readFile(folder / "lines"), R"(.witness.state[] | select(.text == "v.speed") | .value)") == "31.2");
}

TEST_CASE_FIXTURE(Silence, "the witness of an update is the same whichever other scenarios are loaded") {
  const std::string rules = R"(scenario lanes { roles v  v updates lane  assert true }
                               scenario speeds { roles v  v updates speed  assert v.speed < 8 })";
  const std::string trace = R"({"t":1,"event":"node","node":"c","attrs":{"lane":2,"speed":31}})";
  replay(rules, trace, {"--verdicts", folder / "lines"});
  CHECK(query(readFile(folder / "lines"), R"(select(.verdict == "fail") | .witness.taken[].event.fields)") ==
        R"({"speed":31})");
}

TEST_CASE_FIXTURE(Silence, "an update cannot hide that a total overflows") {
  const std::string rules = R"(on n does work  add n(load = 1e308)
                               scenario bound { roles n  n updates load(load = $v)  check $v > 1  assert false }
                               scenario read { roles n  u = n updates load  check u.load > 1  assert false })";
  const std::string work = R"({"t":1,"event":"action","node":"c","name":"work"})";
  const Finished finished = replay(rules, work + "\n" + work, {"--verdicts", folder / "lines"});
  CHECK(finished.status == 3);
  CHECK(query(readFile(folder / "lines"), R"(select(.verdict == "error") | [.scenario])") == R"(["bound"]["read"])");
}

TEST_CASE_FIXTURE(Silence, "an alert words updates as a scenario does") {
  const Finished finished = replay("scenario s { roles v  v updates speed  v updates route[$d]  assert false }",
                                   R"({"t":1,"event":"node","node":"c","attrs":{"speed":3}}
{"t":2,"event":"put","node":"c","name":"route","key":"z","fields":{"next":6}})");
  CHECK_CONTAINS(finished.err, "c updates speed(speed = 3)\n");
  CHECK_CONTAINS(finished.err, "c updates route[\"z\"](next = 6)\n");
}

}  // namespace
}  // namespace termos::testing
