// What `termos-sumo --publish` adds, compared with SUMO's own output files.

#include <termos/platform.h>

#include <map>

#include "crossroads.h"

namespace termos::testing {
namespace {

/// Traffic that turns, changes lane, stops, parks, runs the red light and crashes, while a speed limit changes.
const std::string kBusyTraffic = R"(
  <timedEvent type="SaveTLSStates" source="C" dest="signals.xml"/>
  <variableSpeedSign id="sign" lanes="CE_0"> <step time="40" speed="8"/> </variableSpeedSign>
  <busStop id="school" lane="CE_0" startPos="60" endPos="80"/>
  <parkingArea id="bay" lane="CN_0" startPos="60" endPos="80" roadsideCapacity="3"/>
  <flow id="east" type="reckless" from="WC" to="CE" end="80" period="3.3" departLane="random" departSpeed="max"/>
  <flow id="north" from="SC" to="CN" end="80" period="5" departSpeed="max"/>
  <flow id="short" from="EC" to="CW" end="80" period="7" departSpeed="max" arrivalPos="0"/>
  <flow id="left" from="WC" to="CN" end="80" period="21" departLane="0"/>
  <trip id="bus" from="WC" to="CE" depart="1"> <stop busStop="school" duration="6"/> </trip>
  <trip id="parker" from="SC" to="CN" depart="2"> <stop parkingArea="bay" duration="6"/> </trip>
  <trip id="kerb" from="EC" to="CN" depart="3"> <stop lane="EC_0" endPos="-0.1" duration="4"/> </trip>)";

const Words kTopicAttributes{"published",       "edge",    "speed_limit", "leader",   "gap", "signal", "signal_state",
                             "signal_distance", "stopped", "stop",        "stop_kind"};

Events withoutTicks(Events events) {
  std::erase_if(events, [](const Json& event) { return event["event"] == "tick"; });
  return events;
}

Events eventsFrom(const Words& simulation) {
  const Watch watch({idleScenario()}, simulation);
  REQUIRE_MESSAGE(watch.result.status == 0, watch.result.err);
  return withoutTicks(watch.events());
}

void checkSameEvents(const Events& found, const Events& expected) {
  for (std::size_t i = 0; i < std::min(found.size(), expected.size()); ++i) REQUIRE(found[i] == expected[i]);
  CHECK(found.size() == expected.size());
}

/// The letter that each link of the signal showed at each time.
class SignalLog {
 public:
  explicit SignalLog(Crossroads& roads) {
    for (const pugi::xml_node state : roads.written("signals.xml").children())
      states_[state.attribute("time").as_double()] = state.attribute("state").value();
    for (const pugi::xml_node link : roads.written("net.xml").children("connection")) {
      if (!link.attribute("tl")) continue;
      indices_[{link.attribute("from").value(), link.attribute("to").value()}] = link.attribute("linkIndex").as_uint();
    }
  }

  std::string letter(double time, const std::string& from, const std::string& to) const {
    return states_.at(time).substr(indices_.at({from, to}), 1);
  }

 private:
  std::map<double, std::string> states_;
  std::map<std::pair<std::string, std::string>, std::size_t> indices_;
};

TEST_CASE("stop lines and lane changes are those of SUMO's own output") {
  for (const std::string step : {"0.25", "1", "2"}) {  // in a long step a vehicle clears the whole junction
    CAPTURE(step);
    Crossroads roads("traffic_light", kBusyTraffic, {"--step-length", step, "--collision.action=warn"});
    const Events events = eventsFrom(roads.live({"--publish", "stop_line,lane_change"}));

    std::set<Json> expected;
    std::set<Json> found;
    const pugi::xml_node routes = roads.output("--vehroute-output", {"--vehroute-output.exit-times"});
    const SignalLog signals(roads);
    for (const pugi::xml_node vehicle : routes.children("vehicle")) {
      const pugi::xml_node route = vehicle.select_node(".//route[@exitTimes]").node();
      const std::string edges = route.attribute("edges").value();
      const double time = route.attribute("exitTimes").as_double();
      expected.insert(
          Json{time, vehicle.attribute("id").value(), signals.letter(time, edges.substr(0, 2), edges.substr(3))});
    }
    for (const Json& line : select(events, {{"name", "stop_line"}}))
      CHECK(found.insert(Json{stepOf(line), line["node"], line["fields"]["state"]}).second);
    CHECK(expected.size() > 50);
    CHECK(Json(found) == Json(expected));

    expected = found = {};
    for (const pugi::xml_node change : roads.output("--lanechange-output").children("change")) {
      expected.insert(Json{change.attribute("time").as_double(), change.attribute("id").value(),
                           change.attribute("from").value(), change.attribute("to").value()});
    }
    for (const Json& change : select(events, {{"name", "lane_change"}}))
      found.insert(Json{change["t"], change["node"], change["fields"]["from"], change["fields"]["to"]});
    CHECK(expected.size() > 5);
    CHECK(Json(found) == Json(expected));
  }
}

TEST_CASE("edges and speed limits and signals and stops are those of SUMO's own files") {
  Crossroads roads("traffic_light", kBusyTraffic, {"--collision.action=warn"});
  const Events events = eventsFrom(roads.live({"--publish", "edge,speed_limit", "--publish", "signal,stop"}));
  const pugi::xml_node stops = roads.output("--stop-output");
  const pugi::xml_node net = roads.written("net.xml");
  const SignalLog signals(roads);

  std::map<std::string, std::vector<double>> stoppedAt;
  for (const Json& event : select(events, {{"event", "position"}})) {
    CAPTURE(event);
    const Json& is = event["attrs"];
    const pugi::xml_node lane =
        net.select_node(("edge/lane[@id='" + is["lane"].get<std::string>() + "']").c_str()).node();
    REQUIRE(is["edge"] == lane.parent().attribute("id").value());
    if (is["parked"] == false) {
      REQUIRE(is["speed_limit"] ==
              (is["lane"] == "CE_0" && event["t"] >= 40 ? 8 : lane.attribute("speed").as_double()));
    }
    if (event["node"].get<std::string>().starts_with("north") && is["edge"] == "SC") {
      REQUIRE(is["signal"] == "C");
      REQUIRE(is["signal_state"] == signals.letter(event["t"], "SC", "CN"));
      REQUIRE(is["signal_distance"] == doctest::Approx(lane.attribute("length").as_double() - is["pos"].get<double>()));
    } else if (is["edge"] == "CN") {
      REQUIRE(is["signal"] == "");
      REQUIRE(is["signal_distance"] == 1e6);
    }
    if (is["stopped"] == true) stoppedAt[event["node"]].push_back(event["t"]);
    const std::map<Json, Json> places{{"bus", {"school", "bus_stop"}}, {"parker", {"bay", "parking_area"}}};
    const bool atPlace = is["stopped"] == true && places.contains(event["node"]);
    REQUIRE(Json::array({is["stop"], is["stop_kind"]}) == (atPlace ? places.at(event["node"]) : Json::array({"", ""})));
  }
  CHECK(stoppedAt.size() == 3);
  for (const pugi::xml_node stop : stops.children()) {
    const std::vector<double>& times = stoppedAt.at(stop.attribute("id").value());
    CHECK(times.front() == stop.attribute("started").as_double());
    CHECK(times.back() == stop.attribute("ended").as_double() - 1);
  }
}

TEST_CASE("a vehicle's leader is the next one on its own way through the junction") {
  // `turned` has turned right, but its rear is still on the lane of `straight`.
  const Crossroads roads("priority", R"(
    <vType id="long" length="12"/>
    <trip id="beyond" from="CE" to="CE" depart="0" departLane="0" departPos="20"> <stop lane="CE_0" endPos="20" duration="9"/> </trip>
    <trip id="aside" from="CE" to="CE" depart="0" departLane="1" departPos="10"> <stop lane="CE_1" endPos="10" duration="9"/> </trip>
    <trip id="follower" from="WC" to="CE" depart="0" departLane="0" departPos="100"/>
    <trip id="turned" type="long" from="EC" to="CN" depart="0" departPos="130"> <stop lane="CN_0" endPos="1" startPos="0" duration="30"/> </trip>
    <trip id="straight" from="EC" to="CW" depart="15"/>)",
                         {"--end=16"});
  const Events events = eventsFrom(roads.live({"--publish", "leader"}));
  const auto at = [&](const char* node, int time) { return select(events, {{"node", node}, {"t", time}}).at(0); };
  CHECK(at("follower", 0)["attrs"]["leader"] == "beyond");
  CHECK(at("follower", 0)["attrs"]["gap"] ==
        doctest::Approx(at("beyond", 0)["x"].get<double>() - 5 - at("follower", 0)["x"].get<double>()));
  CHECK(at("beyond", 0)["attrs"]["leader"] == "");
  CHECK(at("beyond", 0)["attrs"]["gap"] == 1e6);
  CHECK(at("turned", 15)["attrs"]["lane"] == "CN_0");
  CHECK(at("straight", 15)["attrs"]["leader"] == "turned");
}

TEST_CASE("topics add to the plain events and change none of them") {
  const Crossroads roads("traffic_light", kBusyTraffic);
  const Events all = eventsFrom(roads.live());
  CHECK(select(all, {{"event", "position"}}).at(0)["attrs"]["published"].size() == 10);
  Events plain = lacking(all, kTopicAttributes);
  std::erase_if(plain, [](const Json& event) { return event["event"] == "action"; });
  checkSameEvents(eventsFrom(roads.live({})), plain);

  const Events one = eventsFrom(Words{"env", "TERMOS_SUMO_PUBLISH=leader"} + roads.live({}));
  CHECK(one.at(0)["attrs"]["published"] == Json::array({"leader"}));
  checkSameEvents(lacking(one, {"published", "leader", "gap"}), plain);
}

TEST_CASE("the topics are the same over TraCI but for the details of a collision") {
  const Crossroads roads("traffic_light", kBusyTraffic, {"--collision.action=warn", "--step-length=0.5"});
  const auto withoutDetails = [](Events events) {
    for (Json& event : events) {
      if (event.value("name", "") == "collision") event["fields"] = {{"victim", event["fields"]["victim"]}};
    }
    return events;
  };
  const Events inProcess = withoutDetails(eventsFrom(roads.live()));
  for (const char* name : {"stop_line", "lane_change", "conflict", "collision"})
    CHECK_MESSAGE(!select(inProcess, {{"name", name}}).empty(), std::string(name));
  checkSameEvents(withoutDetails(eventsFrom(roads.overTraci())), inProcess);
}

TEST_CASE("the platform publishes the same topics as termos-sumo") {
  const Crossroads roads("traffic_light", kBusyTraffic, {"--collision.action=remove"});
  const Events alone = select(eventsFrom(roads.live()), {{"event", "action"}});
  CHECK_FALSE(select(alone, {{"name", "collision"}}).empty());
  Watch watch;
  PlatformOptions options{roads.arguments()};
  options.vehicles.Create(70);
  options.publish = "all";
  SumoPlatform(options).run();
  watch.finish();
  REQUIRE_MESSAGE(watch.result.status == 0, watch.result.err);
  checkSameEvents(select(watch.events(), {{"event", "action"}}), alone);
}

TEST_CASE("a vehicle that is teleported past a red light has not crossed its stop line") {
  Crossroads roads("traffic_light", kBusyTraffic, {"--time-to-teleport=5"});
  const Events events = eventsFrom(roads.live());
  const pugi::xml_node counts = roads.output("--statistic-output").child("teleports");
  int jams = 0;
  const Events teleports = select(events, {{"name", "teleport"}});
  for (const Json& teleport : teleports) {
    if (teleport["fields"]["collided"] == true) continue;
    ++jams;
    const bool beforeLine = teleport["fields"]["edge"].get<std::string>().ends_with("C");
    CHECK(select(events, {{"name", "stop_line"}, {"node", teleport["node"]}}).size() == (beforeLine ? 0 : 1));
  }
  CHECK(jams > 0);
  CHECK(teleports.size() == counts.attribute("total").as_uint());
  CHECK(jams ==
        counts.attribute("jam").as_int() + counts.attribute("yield").as_int() + counts.attribute("wrongLane").as_int());
}

TEST_CASE("an unknown topic is refused with the choices") {
  const Finished done = run({program("termos-sumo"), "--publish", "leader,gaps", roadFile("road.sumocfg")});
  CHECK(done.status == 2);
  CHECK_CONTAINS(done.err, "no topic 'gaps' to publish. Choose from edge, speed_limit, leader,");
}

}  // namespace
}  // namespace termos::testing
