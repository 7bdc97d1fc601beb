// Each rule of the pack, passed and broken on real SUMO, and compared with SUMO's SSM device and collision output.

#include <map>

#include "crossroads.h"

namespace termos::testing {
namespace {

/// Two vehicles, in either order.
using Encounter = std::set<std::string>;
using LeastTimes = std::map<Encounter, double>;

/// The least time to collision, under `limit`, of each pair whose encounter had one of these types just then.
LeastTimes ssmConflicts(Crossroads& roads, double limit, const std::set<int>& types) {
  const pugi::xml_node log =
      roads.output("--device.ssm.file", {"--device.ssm.probability=1", "--device.ssm.measures=TTC",
                                         "--device.ssm.range=100", "--device.ssm.thresholds=" + std::to_string(limit)});
  LeastTimes least;
  for (const pugi::xml_node conflict : log.children("conflict")) {
    const pugi::xml_node ttc = conflict.child("minTTC");
    if (!types.contains(ttc.attribute("type").as_int())) continue;
    const double value = ttc.attribute("value").as_double();
    const auto entry =
        least.try_emplace({conflict.attribute("ego").value(), conflict.attribute("foe").value()}, value).first;
    entry->second = std::min(entry->second, value);
  }
  return least;
}

// SSM's types of encounter.
const std::set<int> kFollowing{2, 3};
const std::set<int> kMerging{6, 7};
const std::set<int> kCrossing{10, 11, 12, 13};
const std::set<int> kOncoming{20};

/// The pair has SSM's least time to collision: the rule passes just under it, and fails just over it.
void checkAtSsmLimit(Crossroads& roads, const std::string& rule, const std::set<int>& types) {
  const LeastTimes conflicts = ssmConflicts(roads, 5, types);
  REQUIRE(conflicts.size() == 1);
  const auto& [pair, least] = *conflicts.begin();
  const auto watchWith = [&](double limit) {
    return Words{"road-safety", "--only", rule, "--set", "MIN_TTC=" + std::to_string(limit) + "s"};
  };
  const Watch under(watchWith(least - 0.01), roads.live());
  CHECK_MESSAGE(under.result.status == 0, under.result.out);
  CHECK(under.count(rule, "pass") > 0);
  const Watch over(watchWith(least + 0.01), roads.live());
  CHECK(over.result.status == 1);
  for (const Json& failure : over.failures(rule)) {
    Encounter found;
    for (const Json& node : failure["roles"]) found.insert(node.get<std::string>());
    CHECK(found == pair);
  }
}

const std::string kSteadyType = R"(<vType id="steady" sigma="0" speedDev="0"/>)";

TEST_CASE("road-safety passes careful traffic in which SUMO finds no conflict or collision") {
  Crossroads roads("traffic_light", R"(<vType id="careful" sigma="0" speedDev="0" decel="2" tau="2"/>
    <flow id="east" type="careful" from="WC" to="CE" end="90" period="6"/>
    <flow id="north" type="careful" from="SC" to="CN" end="90" period="9"/>
    <flow id="right" type="careful" from="EC" to="CN" end="90" period="11"/>
    <flow id="west" type="careful" from="EC" to="CW" end="90" period="10"/>)",
                   {"--step-length=0.2"});
  CHECK(ssmConflicts(roads, 1.5, {2, 3, 6, 7, 10, 11, 12, 13}).empty());
  CHECK_FALSE(roads.output("--collision-output").child("collision"));
  const Watch watch({"road-safety"}, roads.live());
  CHECK_MESSAGE(watch.result.status == 0, watch.result.out, watch.result.err);
  CHECK(checkNoAlarm(watch) == std::set<std::string>{"red_light", "ttc_following", "ttc_merging", "ttc_crossing"});
}

TEST_CASE("ttc_following agrees with SSM within a lane and across a junction") {
  for (const std::string place : {R"(lane="SC_0" endPos="120")", R"(lane="CN_0" endPos="6")"}) {
    CAPTURE(place);
    Crossroads roads("priority",
                     kSteadyType + R"(<vType id="late" sigma="0" speedDev="0" decel="3" minGap="15"/>
      <trip id="stalled" type="steady" from="SC" to="CN" depart="0"> <stop )" +
                         place + R"( duration="25"/> </trip>
      <trip id="follower" type="late" from="SC" to="CN" depart="15" departSpeed="max"/>)",
                     {"--step-length=0.2"});
    checkAtSsmLimit(roads, "ttc_following", kFollowing);
  }
}

TEST_CASE("ttc_merging agrees with SSM whoever is first") {
  for (const std::string start : {"5", "14", "35"}) {
    CAPTURE(start);
    Crossroads roads("priority",
                     kSteadyType + R"(
      <trip id="major" type="steady" from="WC" to="CE" depart="0" departSpeed="max"/>
      <trip id="minor" type="reckless" from="SC" to="CE" depart="0" departSpeed="max" departPos=")" +
                         start + R"("/>)",
                     {"--step-length=0.2", "--default.speeddev=0"});
    checkAtSsmLimit(roads, "ttc_merging", kMerging);
  }
}

TEST_CASE("ttc_crossing agrees with SSM") {
  Crossroads roads("priority", kSteadyType + R"(
    <trip id="major" type="steady" from="WC" to="CE" depart="0" departSpeed="max"/>
    <trip id="minor" type="steady" from="SC" to="CN" depart="0" departSpeed="max"/>)",
                   {"--step-length=0.2"});
  checkAtSsmLimit(roads, "ttc_crossing", kCrossing);
}

TEST_CASE("braking for a red light is no conflict with one who waits too or who will stop in the junction later") {
  const Crossroads roads("traffic_light",
                         kSteadyType + R"(<vType id="tram" sigma="0" speedDev="0" decel="0.7" length="20"/>
    <trip id="waiter" type="steady" from="SC" to="CN" depart="0" departSpeed="max"/>
    <trip id="tram" type="tram" from="WC" to="CE" depart="8" departSpeed="max">
      <stop lane="CE_0" startPos="0" endPos="1" duration="5"/> </trip>
    <trip id="stalled" type="steady" from="EC" to="CW" depart="0" departPos="stop">
      <stop lane="EC_0" endPos="-1" duration="50"/> </trip>)",
                         {"--step-length=0.2", "--end=40"});
  const Watch watch({"road-safety", "--set", "MIN_TTC=3s"}, roads.live());
  CHECK_MESSAGE(watch.result.status == 0, watch.result.out);
}

TEST_CASE("bicycles that pass each other within a lane are not each other's leaders") {
  const Crossroads roads("priority", R"(
    <vType id="slow" vClass="bicycle" maxSpeed="2" latAlignment="right"/>
    <vType id="quick" vClass="bicycle" maxSpeed="8" latAlignment="left"/>
    <trip id="slow" type="slow" from="SC" to="CN" depart="0" departPos="30" departPosLat="right"/>
    <trip id="quick" type="quick" from="SC" to="CN" depart="0" departPosLat="left"/>)",
                         {"--lateral-resolution=0.4", "--end=20"});
  const Watch watch({"road-safety"}, roads.live());
  CHECK_MESSAGE(watch.result.status == 0, watch.result.out);
  const Events last = select(watch.events(), {{"event", "position"}, {"t", 19}});
  CHECK(select(last, {{"node", "quick"}}).at(0)["y"] > select(last, {{"node", "slow"}}).at(0)["y"]);
}

TEST_CASE("ttc_oncoming agrees with SSM") {
  Crossroads roads("priority", kSteadyType + R"(<vType id="hasty" sigma="0" speedDev="0" lcOpposite="10"/>
    <trip id="stalled" type="steady" from="EC" to="CW" depart="0" departPos="50"> <stop lane="EC_0" endPos="50" duration="30"/> </trip>
    <trip id="overtaker" type="hasty" from="EC" to="CW" depart="0"/>
    <trip id="oncoming" type="steady" from="CE" to="CE" depart="3" departLane="1"/>)",
                   {"--step-length=0.2"}, {"--opposites.guess"});
  checkAtSsmLimit(roads, "ttc_oncoming", kOncoming);
  const Events changes =
      select(Watch({idleScenario()}, roads.live()).events(), {{"name", "lane_change"}, {"node", "overtaker"}});
  REQUIRE(changes.size() == 2);
  CHECK(changes[0]["fields"] == Json{{"from", "EC_0"}, {"to", "CE_1"}});
  CHECK(changes[1]["fields"] == Json{{"from", "CE_1"}, {"to", "EC_0"}});
}

TEST_CASE("red_light and speed_limit name those who break them unless their type is exempt") {
  const Crossroads roads("traffic_light", kSteadyType + R"(<vType id="fast" sigma="0" speedFactor="1.2" speedDev="0"/>
    <vType id="brisk" sigma="0" speedFactor="1.09" speedDev="0"/>
    <trip id="jumper" type="reckless" from="SC" to="CN" depart="0"/>
    <trip id="waiter" type="steady" from="SC" to="CN" depart="5"/>
    <trip id="speeder" type="fast" from="WC" to="CE" depart="8" departSpeed="max"/>
    <trip id="tolerated" type="brisk" from="EC" to="CW" depart="8" departSpeed="max"/>)",
                         {"--default.speeddev=0"});
  const Watch watch({"road-safety"}, roads.live());
  for (const auto& [rule, culprit] : std::map<std::string, Json>{{"red_light", "jumper"}, {"speed_limit", "speeder"}}) {
    const std::vector<Json> failures = watch.failures(rule);
    REQUIRE_MESSAGE(failures.size() == 1, rule);
    CHECK(failures[0]["roles"]["vehicle"] == culprit);
  }
  CHECK(watch.count("red_light", "pass") == 3);
  const Json exempt = replay({"road-safety", "--set", R"(EXEMPT=["reckless", "fast"])"}, watch.events());
  CHECK(exempt["red_light"]["fail"] == 0);
  CHECK(exempt["speed_limit"]["fail"] == 0);
}

const std::string kCrashingTraffic = R"(
  <flow id="east" type="reckless" from="WC" to="CE" end="60" period="2.3" departSpeed="max"/>
  <flow id="north" type="reckless" from="SC" to="CN" end="60" period="3" departSpeed="max"/>
  <vType id="tailgater" tau="0.05" minGap="0.5" sigma="1"/>
  <flow id="west" type="tailgater" from="EC" to="CW" end="60" period="1" departSpeed="max"/>)";

TEST_CASE("no_collision fails for each collision in SUMO's output whatever SUMO then does with the vehicles") {
  for (const std::string action : {"teleport", "remove", "warn"}) {
    CAPTURE(action);
    Crossroads roads("traffic_light", kCrashingTraffic, {"--collision.action", action, "--end=100"});
    std::set<Json> expected;
    std::set<std::string> types;
    std::map<Encounter, double> lastSeen;
    for (const pugi::xml_node collision : roads.output("--collision-output").children("collision")) {
      const double time = collision.attribute("time").as_double();
      const std::string collider = collision.attribute("collider").value();
      const std::string victim = collision.attribute("victim").value();
      double& last = lastSeen.try_emplace({collider, victim}, -2).first->second;
      if (std::exchange(last, time) < time - 1)
        expected.insert(Json{time, collider, victim});  // and not one that goes on
      types.insert(collision.attribute("type").value());
    }
    CHECK(types == std::set<std::string>{"collision", "junction"});
    for (const Words& simulation : {roads.live(), roads.overTraci()}) {
      const Watch watch({"road-safety", "--only", "no_collision"}, simulation);
      std::set<Json> found;
      for (const Json& hit : select(watch.events(), {{"name", "collision"}}))
        found.insert(Json{stepOf(hit), hit["node"], hit["fields"]["victim"]});
      CHECK(Json(found) == Json(expected));
      CHECK(watch.count("no_collision", "fail") == expected.size());
    }
  }
}

TEST_CASE("no_collision sees persons who are hit, and over TraCI a warning says that it does not") {
  Crossroads roads("traffic_light", R"(
    <flow id="east" type="reckless" from="WC" to="CE" end="70" period="2" departSpeed="max"/>
    <personFlow id="walker" end="70" period="2" departPos="130"> <walk from="SC" to="CN" arrivalPos="10"/> </personFlow>)",
                   {"--collision.action=warn", "--end=70"}, {"--sidewalks.guess", "--crossings.guess"});
  std::set<Json> expected;
  std::set<Json> found;
  for (const pugi::xml_node collision : roads.output("--collision-output").children("collision"))
    expected.insert(Json::array({collision.attribute("collider").value(), collision.attribute("victim").value()}));
  const Watch watch({"road-safety"}, roads.live());
  for (const Json& hit : select(watch.events(), {{"name", "collision"}}))
    found.insert(Json::array({hit["node"], hit["fields"]["victim"]}));
  CHECK_CONTAINS(Json(expected).dump(), "walker");
  CHECK(Json(found) == Json(expected));
  CHECK(watch.count("no_collision", "fail") >= expected.size());
  CHECK_CONTAINS(Watch({"road-safety"}, roads.overTraci()).result.err, "no collisions with persons");
}

TEST_CASE("a driver who runs the light and is teleported by the crash within one step breaks red_light too") {
  const Crossroads roads("traffic_light", kCrashingTraffic, {"--end=40"});
  const Watch watch({"road-safety", "--only", "red_light"}, roads.live());
  const Events events = watch.events();
  int crashes = 0;
  for (const Json& hit : select(events, {{"name", "collision"}})) {
    if (hit["fields"]["type"] != "junction") continue;
    ++crashes;
    CHECK(select(events, {{"name", "stop_line"}, {"node", hit["node"]}}).size() == 1);
  }
  CHECK(crashes > 0);
}

TEST_CASE("road-safety is in doubt and says why if a topic is not published") {
  const std::string traffic = kSteadyType + R"(<trip id="alone" type="steady" from="WC" to="CE" depart="0"/>)";
  const auto checkDoubt = [](const Words& simulation, const std::string& cause) {
    const Watch watch({"road-safety", "--only", "no_collision"}, simulation);
    CHECK(watch.result.status == 3);
    CHECK_CONTAINS(watch.result.err, cause);
  };
  const Crossroads roads("priority", traffic);
  CHECK(Watch({"road-safety"}, roads.live()).result.status == 0);
  checkDoubt(roads.live({}), "termos-sumo --publish all");
  checkDoubt(roads.live({"--publish", "leader,conflict"}), "termos-sumo --publish all");
  checkDoubt(roads.live() + Words{"--mesosim"}, "--mesosim has no lanes");
  checkDoubt(roads.live() + Words{"--collision.action=none"}, "SUMO doesn't look for them");
  checkDoubt(Crossroads("priority", traffic, {}, {"--no-internal-links"}).live(), "no lanes in its junctions");

  Words unchecked = roads.live();
  std::erase(unchecked, "--collision.check-junctions");
  CHECK_CONTAINS(Watch({"road-safety"}, unchecked).result.err, "will not notice collisions in junctions");
}

}  // namespace
}  // namespace termos::testing
