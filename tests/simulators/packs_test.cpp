#include <doctest/doctest.h>

#include <set>

#include "watched.h"

namespace termos::testing {
namespace {

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

const Words kAodv{program("termos-manet"), "--nodes=15", "--side=650", "--flows=5", "--rate=10",
                  "--duration=15",         "--seed=2"};
/// One node looks for many others, most of which it cannot reach.
const Words kAodvSearches{program("termos-manet"), "--nodes=15",  "--side=1500", "--flows=20",
                          "--sources=1",           "--duration=4"};
const Words kOlsr{program("termos-manet"), "--protocol=olsr", "--nodes=12", "--side=600", "--flows=0", "--duration=45"};
const Words kCam{program("termos-cam")};
/// What stock ns-3 really violates.
const std::set<std::string> kStockAodvFaults{"loop_free", "rerr_rate_limit"};

/// Gives the rules that passed at least once.
std::set<std::string> checkNoAlarm(const Watch& watch, const std::set<std::string>& excused = {}) {
  CHECK_MESSAGE(watch.result.status <= 1, watch.result.err);
  std::set<std::string> passed;
  const Json scenarios = watch.scenarios();
  for (const auto& [name, tally] : scenarios.items()) {
    const std::string rule = name;
    CAPTURE(rule);
    CHECK(tally["error"] == 0);
    if (!excused.contains(rule)) CHECK(tally["fail"] == 0);
    if (tally["pass"] > 0) passed.insert(rule);
  }
  return passed;
}

void checkAllPass(const std::string& pack, const std::vector<Words>& simulations, std::set<std::string> passed = {}) {
  Json rules;
  for (const Words& simulation : simulations) {
    const Watch watch({pack}, simulation);
    passed.merge(checkNoAlarm(watch));
    rules = watch.scenarios();
  }
  for (const auto& entry : rules.items()) CHECK_MESSAGE(passed.contains(entry.key()), entry.key(), " never passed");
}

struct Catch {
  std::string rule;
  std::string fault;
};

void checkCatches(const std::string& pack, const Words& simulation, const std::vector<Catch>& catches) {
  for (const Catch& expected : catches) {
    const Watch watch({pack, "--only", expected.rule}, simulation + Words{"--fault=" + expected.fault});
    CHECK_MESSAGE(watch.count(expected.rule, "fail") > 0, expected.rule, " missed ", expected.fault);
  }
}

Words drive(const TemporaryFolder& folder, const std::string& driver) {
  const std::string routes = folder.write("drivers.rou.xml", "<routes><vType id='car' " + driver + R"(/>
    <flow id="car" type="car" from="approach" to="exit" period="2.5" number="12" departSpeed="max"/></routes>)");
  return {program("termos-sumo"), roadFile("road.sumocfg"), "--", "--route-files", routes};
}

TEST_CASE("the packs load without a warning") {
  const Finished lint = runTermos({"lint", "demo", "aodv", "olsr", "v2x", "traffic"});
  CHECK(lint.status == 0);
  CHECK(lint.err.empty());
}

TEST_CASE("aodv: each rule passes on stock ns-3") {
  checkAllPass("aodv", {kAodv, kAodv + Words{"--ns3::aodv::RoutingProtocol::DestinationOnly=true"}, kAodvSearches},
               {"rerr_rate_limit"});  // which is reached only in the busier run below
}

TEST_CASE("aodv: each planted fault is caught") {
  checkCatches("aodv", kAodv,
               {{"rreq_forwarded_once", "repeat-rreq"},
                {"rreq_hop_count", "stuck-rreq-hops"},
                {"rrep_hop_count", "stuck-rrep-hops"},
                {"destination_answers", "mute-destination"},
                {"destination_only", "ignore-dst-only"},
                {"own_sequence_number", "zero-hello-seq"},
                {"broken_route_handled", "no-rerr"}});
  checkCatches("aodv", kAodvSearches, {{"rreq_rate_limit", "no-rreq-limit"}});
}

TEST_CASE("aodv: stock ns-3 floods RERRs and routes in a loop") {
  const Watch watch({"aodv"}, {program("termos-manet"), "--seed=5", "--duration=21"});
  CHECK(watch.result.status == 1);
  const std::set<std::string> passed = checkNoAlarm(watch, kStockAodvFaults);
  for (const std::string& rule : kStockAodvFaults) {
    CHECK_MESSAGE(passed.contains(rule), rule);
    CHECK_MESSAGE(watch.count(rule, "fail") > 0, rule);
  }
}

TEST_CASE("olsr: each rule passes on stock ns-3") { checkAllPass("olsr", {kOlsr}); }

TEST_CASE("olsr: each planted fault is caught") {
  checkCatches("olsr", kOlsr,
               {{"hello_interval", "slow-hello"},
                {"link_becomes_symmetric", "never-symmetric"},
                {"lost_neighbour_expires", "keep-lost-links"},
                {"relays_cover", "one-relay"},
                {"tc_interval", "slow-tc"},
                {"tc_forwarded_once", "repeat-tc"},
                {"tc_only_by_relays", "forward-unasked"}});
}

TEST_CASE("v2x: each rule passes on the CAM service") { checkAllPass("v2x", {kCam}); }

TEST_CASE("v2x: each planted fault is caught") {
  checkCatches("v2x", kCam,
               {{"cam_min_interval", "send-twice"},
                {"cam_max_interval", "slow"},
                {"early_cam_needs_change", "no-wrap"},
                {"cam_rate_falls_back", "endless-repeats"},
                {"change_triggers_cam", "ignore-speed"}});
}

TEST_CASE("traffic: each rule passes on SUMO's default drivers") {
  const TemporaryFolder folder;
  checkAllPass("traffic", {drive(folder, "")});
}

TEST_CASE("traffic: each kind of bad driver is caught") {
  const TemporaryFolder folder;
  const Watch tailgaters({"traffic"}, drive(folder, "minGap='0.3'"));
  CHECK(tailgaters.count("minimum_distance", "fail") > 0);
  CHECK(tailgaters.count("hard_braking", "fail") == 0);
  const Watch lateBrakers({"traffic", "--set", "STEP=100ms"}, drive(folder, "decel='9' tau='0.1' minGap='1.5'"));
  CHECK(lateBrakers.count("closing_speed", "fail") > 0);
  CHECK(lateBrakers.count("hard_braking", "fail") > 0);
}

TEST_CASE("no pack raises a false alarm over many seeds" * doctest::test_suite("long")) {
  for (int number = 1; number <= 12; ++number) {
    const std::string seed = "--seed=" + std::to_string(number);
    CAPTURE(seed);
    checkNoAlarm(Watch({"aodv"}, {program("termos-manet"), seed}), kStockAodvFaults);
    checkNoAlarm(Watch({"aodv"}, kAodvSearches + Words{seed}), kStockAodvFaults);
    checkNoAlarm(Watch({"olsr"}, {program("termos-manet"), "--protocol=olsr", "--duration=60", seed}));
    checkNoAlarm(Watch({"olsr"}, kOlsr + Words{"--duration=300", seed}));
    checkNoAlarm(Watch({"v2x"}, kCam + Words{seed}));
    checkNoAlarm(Watch({"traffic"}, {program("termos-sumo"), roadFile("road.sumocfg"), "--", seed}));
  }
}

}  // namespace
}  // namespace termos::testing
