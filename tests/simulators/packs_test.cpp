#include <doctest/doctest.h>

#include <set>

#include "pack_checks.h"

namespace termos::testing {
namespace {

const Words kAodv{program("termos-manet"), "--nodes=15", "--side=650", "--flows=5", "--rate=10",
                  "--duration=15",         "--seed=2"};
/// One node looks for many others, most of which it cannot reach.
const Words kAodvSearches{program("termos-manet"), "--nodes=15",  "--side=1500", "--flows=20",
                          "--sources=1",           "--duration=4"};
/// A few nodes look for others that they cannot reach, for long enough to give up.
const Words kAodvRetries{program("termos-manet"), "--nodes=8", "--side=1500", "--flows=3", "--duration=15"};
const Words kAodvStill{program("termos-manet"), "--nodes=15", "--side=500", "--speed=0", "--flows=8", "--rate=2",
                       "--duration=5",          "--seed=3"};
const Words kOlsr{program("termos-manet"), "--protocol=olsr", "--nodes=12", "--side=600", "--flows=0", "--duration=45"};
const Words kCam{program("termos-cam")};
/// What stock ns-3 really violates.
const std::set<std::string> kStockAodvFaults{"loop_free", "rerr_rate_limit"};

Words drive(const TemporaryFolder& folder, const std::string& driver) {
  const std::string routes = folder.write("drivers.rou.xml", "<routes><vType id='car' " + driver + R"(/>
    <flow id="car" type="car" from="approach" to="exit" period="2.5" number="12" departSpeed="max"/></routes>)");
  return {program("termos-sumo"), roadFile("road.sumocfg"), "--", "--route-files", routes};
}

TEST_CASE("the packs load without a warning") {
  const Finished lint =
      runTermos({"lint", "demo", "aodv", "aodv-strict", "olsr", "olsr-strict", "dsdv", "routing", "v2x", "traffic"});
  CHECK(lint.status == 0);
  CHECK(lint.err.empty());
}

TEST_CASE("aodv: each rule passes on stock ns-3") {
  checkAllPass("aodv", {kAodv, kAodv + Words{"--ns3::aodv::RoutingProtocol::DestinationOnly=true"}, kAodvSearches,
                        kAodvRetries});
}

TEST_CASE("aodv: each planted fault is caught") {
  checkCatches("aodv", kAodv,
               {{"rreq_forwarded_once", "repeat-rreq", true},
                {"rreq_hop_count", "stuck-rreq-hops", true},
                {"rrep_hop_count", "stuck-rrep-hops"},
                {"destination_answers", "mute-destination"},
                {"destination_only", "ignore-dst-only"},
                {"own_sequence_number", "zero-hello-seq"},
                {"request_raises_sequence_number", "zero-seq"},
                {"destination_catches_up", "stale-reply"},
                {"broken_route_handled", "no-rerr"}});
  checkCatches("aodv", kAodvSearches, {{"rreq_rate_limit", "no-rreq-limit", true}});
  checkCatches("aodv", kAodvRetries, {{"retry_backs_off", "no-backoff"}});
}

TEST_CASE("aodv: a request on each of two radios is no repeat, and a repeat on them is caught") {
  const Watch watch({"aodv"}, kAodv + Words{"--radios=2"});
  CHECK(checkNoAlarm(watch, kStockAodvFaults).contains("rreq_forwarded_once"));
  checkNoAlarm(Watch({"aodv"}, kAodvSearches + Words{"--radios=2"}));
  checkCatches("aodv", kAodv + Words{"--radios=2"}, {{"rreq_forwarded_once", "repeat-rreq"}});

  const Words once{"aodv", "--only", "rreq_forwarded_once", "--set", "SEVERAL_INTERFACES=true"};
  CHECK(checkNoAlarm(replay(once, lacking(watch.events(), {"interface"}))).size() == 1);
}

TEST_CASE("aodv: stock ns-3 does not back off while its rate limit holds requests back") {
  const Watch watch({"aodv"}, kAodvSearches + Words{"--duration=6"});
  checkNoAlarm(watch, {"retry_backs_off"});
  CHECK(watch.count("retry_backs_off", "fail") > 0);
}

TEST_CASE("aodv-strict: each rule passes on stock ns-3 at rest, and catches its fault") {
  checkAllPass("aodv-strict", {kAodvStill});
  checkCatches("aodv-strict", kAodvStill, {{"rreq_forwarded", "drop-rreq"}});
  checkCatches("aodv-strict", kAodv, {{"intermediate_reply_fresh", "stale-reply"}});
}

TEST_CASE("aodv-strict: stock ns-3 drops some requests once nodes move") {
  const Watch watch({"aodv-strict"}, kAodv);
  checkNoAlarm(watch, {"rreq_forwarded"});
  CHECK(watch.count("rreq_forwarded", "fail") > 0);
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
                {"link_becomes_symmetric", "never-symmetric", true},
                {"lost_neighbour_expires", "keep-lost-links"},
                {"relays_cover", "one-relay"},
                {"tc_interval", "slow-tc"},
                {"tc_forwarded_once", "repeat-tc", true},
                {"tc_forwarded_by_relays", "drop-tc", true},
                {"tc_hop_count", "stuck-tc-hops"},
                {"tc_advertises_selectors", "advertise-nobody"},
                {"ansn_rises_on_removal", "zero-ansn"},
                {"tc_only_by_relays", "forward-unasked"}});
}

TEST_CASE("olsr: nodes with two radios raise no alarm, and their faults are caught") {
  const Words twoRadios = kOlsr + Words{"--radios=2"};
  const Watch watch({"olsr"}, twoRadios);
  const std::set<std::string> passed = checkNoAlarm(watch);
  CHECK(passed.contains("tc_forwarded_once"));
  CHECK(passed.contains("tc_forwarded_by_relays"));
  checkNoAlarm(replay({"olsr"}, lacking(watch.events(), kOptional)));
  checkCatches("olsr", twoRadios,
               {{"tc_forwarded_once", "repeat-tc"},
                {"tc_forwarded_by_relays", "drop-tc"},
                {"link_becomes_symmetric", "never-symmetric"}});
}

TEST_CASE("point-to-point links raise no alarm, and a repeat on them is caught") {
  CHECK(checkNoAlarm(Watch({"olsr"}, kOlsr + Words{"--wired"})).contains("tc_forwarded_once"));
  checkCatches("olsr", kOlsr + Words{"--wired"}, {{"tc_forwarded_once", "repeat-tc"}});
  CHECK(checkNoAlarm(Watch({"aodv"}, kAodv + Words{"--wired"})).contains("rreq_forwarded_once"));
  checkCatches("aodv", kAodv + Words{"--wired"}, {{"rreq_forwarded_once", "repeat-rreq"}});
}

TEST_CASE("olsr: where messages name no interface, one node's two copies of a TC in one instant are still a repeat") {
  Events events;
  for (const Json& event : lacking(Watch({idleScenario()}, kOlsr).events(), kOptional)) {
    events.insert(events.end(), event["event"] == "send" && event["name"] == "tc" ? 2 : 1, event);
  }
  CHECK(replay({"olsr"}, events)["tc_forwarded_once"]["fail"] > 0);
}

TEST_CASE("olsr-strict: each rule passes once ns-3 is given empty TCs, and catches its fault") {
  checkAllPass("olsr-strict", {kOlsr + Words{"--empty-tcs"}});
  checkCatches("olsr-strict", kOlsr, {{"ansn_rises_on_change", "zero-ansn"}});
}

TEST_CASE("olsr-strict: stock ns-3 sends no empty TC, and may keep its ANSN when it loses a selector") {
  const Watch watch({"olsr-strict"}, kOlsr + Words{"--duration=81"});
  CHECK(watch.count("empty_tc_sent", "pass") == 0);
  CHECK(watch.count("empty_tc_sent", "fail") > 0);
  CHECK(watch.count("ansn_rises_on_change", "fail") > 0);
}

TEST_CASE("v2x: each rule passes on the CAM service") { checkAllPass("v2x", {kCam}); }

TEST_CASE("v2x: each planted fault is caught") {
  checkCatches("v2x", kCam,
               {{"cam_min_interval", "send-twice", true},
                {"cam_max_interval", "slow"},
                {"early_cam_needs_change", "no-wrap"},
                {"cam_rate_falls_back", "endless-repeats"},
                {"change_triggers_cam", "ignore-speed"},
                {"cam_min_interval", "eager-rsu"}});
}

TEST_CASE("v2x: a roadside unit's slow CAMs raise no alarm, whether they or its node say what it is") {
  const Events events = Watch({idleScenario()}, kCam).events();
  Events unmarked = lacking(events, {"station_type"});
  CHECK(replay({"v2x"}, unmarked)["cam_max_interval"]["fail"] > 0);
  unmarked.insert(unmarked.begin(), Json{{"t", 0}, {"event", "node"}, {"node", "rsu"}, {"attrs", {{"type", "rsu"}}}});
  checkNoAlarm(replay({"v2x"}, unmarked));
}

TEST_CASE("v2x: a CAM on each of two interfaces is one CAM") {
  Events events;
  for (Json event : Watch({idleScenario()}, kCam).events()) {
    events.push_back(event);
    if (event["event"] != "send") continue;
    event["fields"]["interface"] = 2;
    events.push_back(event);
  }
  CHECK(checkNoAlarm(replay({"v2x"}, events)).size() == 5);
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
    // Stock ns-3 doesn't back off once it is over its rate limit: see docs/defects.md.
    checkNoAlarm(Watch({"aodv"}, kAodvSearches + Words{seed}), {"loop_free", "rerr_rate_limit", "retry_backs_off"});
    checkNoAlarm(Watch({"olsr"}, {program("termos-manet"), "--protocol=olsr", "--duration=60", seed}));
    checkNoAlarm(Watch({"olsr"}, kOlsr + Words{"--duration=300", seed}));
    checkNoAlarm(Watch({"olsr"}, kOlsr + Words{"--radios=2", seed}));
    checkNoAlarm(Watch({"olsr"}, kOlsr + Words{"--wired", seed}));
    checkNoAlarm(Watch({"aodv"}, kAodv + Words{"--wired", seed}), kStockAodvFaults);
    checkNoAlarm(Watch({"v2x"}, kCam + Words{seed}));
    checkNoAlarm(Watch({"traffic"}, {program("termos-sumo"), roadFile("road.sumocfg"), "--", seed}));
  }
}

}  // namespace
}  // namespace termos::testing
