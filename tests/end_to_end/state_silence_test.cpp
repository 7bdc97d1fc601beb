// Earned silence for tables, updates, paths, places and `on` rules.

#include "silence.h"

namespace termos::testing {
namespace {

const std::string kRouted = R"({"t":0,"event":"node","node":"a","attrs":{"speed":3}}
{"t":0,"event":"link","node":"a","peer":"b","label":"radio"}
{"t":1,"event":"put","node":"a","name":"route","key":"b","fields":{"next":"b","metric":1,"valid":true}}
{"t":2,"event":"send","node":"a","name":"frame","fields":{"size":5}}
{"t":9,"event":"tick"}
)";

std::string neverState(const std::string& constraints) {
  return "scenario s { roles v  config C { " + constraints + " }  assert false }";
}

std::string neverEvent(const std::string& event) { return "scenario s { roles v  " + event + "  assert false }"; }

TEST_CASE_FIXTURE(Silence, "a table that never came is a doubt even behind has") {
  for (const char* reading :
       {"v.route[$d]", "where has(v.route[1])", "where has(v.route[1].next)", "where size(keys(v.route)) > 0"}) {
    checkDoubted(neverState(reading), kCars, "never showed a table `route`");
  }
  checkDoubted(neverEvent("v updates rotue[$d]"), kRouted, "a table `rotue`; did you mean `route`?");
  checkQuiet(neverState("where has(v.route[1])"), kRouted);
}

TEST_CASE_FIXTURE(Silence, "the field of a row is a doubt unless has guards it") {
  checkDoubted(neverState("v.route[$d](nxet = v)"), kRouted, "`nxet` of the table `route`; did you mean `next`?");
  checkDoubted(neverState("v.route[$d]  where v.route[$d].seq > 1"), kRouted, "a field `seq` of the table `route`");
  checkDoubted(neverEvent("v updates route[$d](seq = 0)"), kRouted, "a field `seq` of the table `route`");
  checkQuiet(neverState("v.route[$d]  where has(v.route[$d].seq) and v.route[$d].seq > 1"), kRouted);
  checkQuiet(neverEvent("u = v updates route[$d] where has(u.seq) and u.seq > 1"), kRouted);
}

TEST_CASE_FIXTURE(Silence, "updates of what never came are a doubt") {
  checkDoubted(neverEvent("u = v updates load where has(u.load)"), kRouted, "an attribute `load`");
  checkDoubted(neverEvent("v updates speed(lane = 1)"), kRouted, "an attribute `lane`");
  checkDoubted(neverEvent("u = v updates position where has(u.x)"), kRouted, "never showed a position");
  checkQuiet(neverEvent("v updates speed(speed = 99)"), kRouted);
}

TEST_CASE_FIXTURE(Silence, "paths need links and places need positions") {
  const std::string lonely = R"({"t":0,"event":"node","node":"a"})";
  for (const char* reading : {"v.link[$p]", "where not connected(v, v)", "where hops(v, v) > 0"}) {
    checkDoubted(neverState(reading), lonely, "never showed a link");
  }
  checkDoubted(neverEvent("v updates link[$p]"), lonely, "never showed a link");
  checkDoubted(neverState(R"(v.link[$p](label = "raido"))"), kRouted, "did you mean `radio`?");
  checkDoubted("link radio <= 9 " + neverState(R"(v.link[$p](label = "raido"))"), kCars, "no range has the label");
  checkQuiet(neverState(R"(v.link[$p](label = "radio")  where $p = 7)"), kRouted);
  checkDoubted("zone z = (0, 0), (1, 0), (0, 1) " + neverState("where inside(v, z)"), lonely, "showed a position");
  checkDoubted(neverState("where bearing(v, v) > 0"), lonely, "showed a position");
}

TEST_CASE_FIXTURE(Silence, "a row pattern whose kinds never agree is warned of") {
  for (const std::string& rule : {neverState("v.route[$d](valid = 1)"), neverEvent("v updates route[$d](valid = v)"),
                                  neverState("v.route[$d]  where v.route[$d].metric = keys(v.route)")}) {
    CHECK(query(replay(rule, kRouted).out, ".warning_kinds") == R"(["unequal_kinds"])");
  }
  checkQuiet(neverState("v.route[$d](metric = hops(v, $d) + 1)"), kRouted);
}

TEST_CASE_FIXTURE(Silence, "a written name is as well seen as what its rules need") {
  const std::string overuse = neverState("where v.bytes > 100");
  checkQuiet("on m = n -> any : frame  add n(bytes = m.size) " + overuse, kRouted);
  checkDoubted("on m = n -> any : frmae  add n(bytes = m.size) " + overuse, kRouted, "`bytes` was never written");
  checkDoubted("on n does frame  add n(bytes = 1) " + overuse, kRouted, "`bytes` was never written");
  checkDoubted("on n -> any : frame(sise = 5)  add n(bytes = 1) " + overuse, kRouted, "did you mean `size`?");
  checkDoubted(
      "on n updates fib[$d]  put n(busy = 1) "
      "on n -> any : frame where has(n.busy)  add n(bytes = 1) " +
          overuse,
      kRouted, "a table `fib`");
  checkDoubted("on n -> any : frame  put n.sent[1](at = 1) " + neverState("v.sent[$k](ta = 1)"), kRouted,
               "no `on` rule writes a field `ta`");
  checkQuiet("on n does crash  put n(down = true) " + neverState("where v.speed > 9"), kRouted);

  const Finished guarded = replay("on n does crash  put n(down = true) " + neverState("where has(v.down)"), kRouted);
  CHECK(query(guarded.out, "[.exit, .warning_kinds]") == R"([0,["unseen_message"]])");
}

TEST_CASE_FIXTURE(Silence, "a written name that hides one of the input is warned of once") {
  const Finished finished = replay(R"(on n -> any : frame  put n(speed = 1)
                                      on n -> any : frame  put n.route[1]
                                      scenario one { roles v  config C { where v.speed > 2 }  assert false }
                                      scenario two { roles v  config C { v.route["b"] }  assert false })",
                                   kRouted);
  CHECK(query(finished.out, "[.exit, .warning_kinds]") == R"([0,["hidden_name","hidden_name"]])");
  CHECK_CONTAINS(finished.err, "writes the table `route`, which hides the input's");
}

TEST_CASE_FIXTURE(Silence, "a write that an error skipped is always a doubt") {
  const std::string rules =
      "on m = n -> any : frame  add n(bytes = 1 / (m.size - 5)) " + neverState("where v.bytes > 9");
  const Finished finished = replay(rules, kRouted, {});
  CHECK(query(finished.out, "[.exit, .doubt_kinds]") == R"([3,["no_write"]])");
  CHECK_CONTAINS(finished.err, "first for `frame` at node a at t=2");
  CHECK(runTermos({"matches", folder / "rules.termos", "--trace", "-"}, kRouted).status == 3);

  folder.write("common.termos", "\non m = n -> any : frame  add n(bytes = m.length)");
  CHECK_CONTAINS(replay("use \"common.termos\" " + neverState("where v.bytes > 9"), kRouted).err, "(common.termos:2)");
}

}  // namespace
}  // namespace termos::testing
