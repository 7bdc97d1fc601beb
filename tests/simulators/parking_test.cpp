// What SUMO shows in odd ways, such as parked cars, must come out the same live and from its FCD output.

#include <doctest/doctest.h>

#include <cmath>
#include <map>

#include "watched.h"

namespace termos::testing {
namespace {

/// Cars park beside the road while others pass, and a lorry picks up a container.
class ParkingRun {
 public:
  explicit ParkingRun(const Words& options = {}) {
    const std::string area = folder_.write("area.add.xml", R"(<additional>
      <parkingArea id="bay" lane="approach_0" startPos="200" endPos="222" roadsideCapacity="4"/></additional>)");
    const std::string routes = folder_.write("parking.rou.xml", R"(<routes>
      <vType id="lorry" containerCapacity="1" loadingDuration="2"/> <route id="r" edges="approach exit"/>
      <vehicle id="early" depart="0" route="r" departPos="stop"><stop parkingArea="bay" duration="50"/></vehicle>
      <flow id="parker" route="r" begin="0" period="4" number="2"><stop parkingArea="bay" duration="40"/></flow>
      <container id="box" depart="2" departPos="5">
        <tranship edges="approach" arrivalPos="60" speed="5"/> <transport from="approach" to="exit" lines="lorry"/>
      </container>
      <vehicle id="kerb" depart="8" route="r"><stop lane="approach_0" endPos="100" parking="true" duration="30"/></vehicle>
      <flow id="passer" route="r" begin="15" period="3" number="4"/>
      <vehicle id="lorry" type="lorry" depart="30" route="r"><stop lane="approach_0" startPos="20" endPos="65" duration="5"/></vehicle>
    </routes>)");
    arguments_ = {"-n",
                  roadFile("road.net.xml"),
                  "-r",
                  routes,
                  "-a",
                  area,
                  "--precision=6",
                  "--no-step-log",
                  "--no-warnings",
                  "--xml-validation=never",
                  "--xml-validation.net=never"};
    arguments_.insert(arguments_.end(), options.begin(), options.end());
  }

  Words live() const {
    Words command{program("termos-sumo"), "--"};
    command.insert(command.end(), arguments_.begin(), arguments_.end());
    return command;
  }

  Events fcd() const {
    Words command{"sumo", "--fcd-output", folder_ / "fcd.xml", "--fcd-output.acceleration"};
    command.insert(command.end(), arguments_.begin(), arguments_.end());
    const Finished done = run(command);
    REQUIRE_MESSAGE(done.status == 0, done.err);
    return eventsOf(folder_ / "fcd.xml");
  }

 private:
  TemporaryFolder folder_;
  Words arguments_;
};

/// Every value of every event but the ticks, under "time node /path".
std::map<std::string, Json> valuesOf(const Events& events) {
  std::map<std::string, Json> values;
  for (const Json& event : events) {
    if (event["event"] == "tick") continue;
    const Json flat = event.flatten();
    for (const auto& [path, value] : flat.items())
      values[event["t"].dump() + " " + event["node"].dump() + " " + path] = value;
  }
  return values;
}

void checkSame(const Events& live, const Events& fcd) {
  std::map<std::string, Json> unmatched = valuesOf(lacking(live, {"length"}));  // which FCD doesn't give
  for (const auto& entry : valuesOf(fcd)) {
    INFO(entry.first);
    const Json& expected = entry.second;
    const Json found = unmatched[entry.first];
    unmatched.erase(entry.first);
    const bool close =
        expected.is_number() && found.is_number() && std::abs(expected.get<double>() - found.get<double>()) < 0.1;
    if (!close) REQUIRE(found == expected);
  }
  CHECK_MESSAGE(unmatched.empty(), Json(unmatched).dump().substr(0, 200));
}

int failuresIn(const Json& scenarios) {
  int count = 0;
  for (const Json& tally : scenarios) count += tally["fail"].get<int>() + tally["error"].get<int>();
  return count;
}

TEST_CASE("parked cars and containers give the same events live and from FCD, and no alarm") {
  const ParkingRun parking;
  const Watch watch({"traffic"}, parking.live());
  CHECK_MESSAGE(watch.result.status == 0, watch.result.err);
  CHECK_FALSE(contains(watch.result.out, "<"));
  const Events fcd = parking.fcd();
  checkSame(watch.events(), fcd);
  for (const char* id : {"early", "parker.1", "kerb"})
    CHECK(select(fcd, {{"node", id}, {"t", 35}}).at(0)["attrs"]["parked"] == true);
  CHECK(select(fcd, {{"node", "box"}, {"t", 60}}).at(0)["attrs"]["kind"] == "container");

  const Json replayed = replay({"traffic"}, fcd);
  CHECK(failuresIn(replayed) == 0);
  CHECK(replayed["minimum_distance"] == watch.scenarios()["minimum_distance"]);
}

TEST_CASE("cars that pass parked ones raise no alarm in a trace that doesn't say who is parked") {
  Events events = lacking(ParkingRun().fcd(), {"parked"});
  std::erase_if(events, [](const Json& event) { return event.value("node", "").starts_with("parker"); });
  CHECK(failuresIn(replay({"traffic"}, events)) == 0);
  CHECK(failuresIn(replay({"traffic", "--set", "ASIDE=100"}, events)) > 0);
}

TEST_CASE("parked cars raise no alarm in FCD that leaves out steps") {
  CHECK(failuresIn(replay({"traffic", "--set", "STEP=3s"}, ParkingRun({"--device.fcd.period=3"}).fcd())) == 0);
}

TEST_CASE("with --mesosim vehicles have edges and no lanes, live and from FCD") {
  const ParkingRun meso({"--mesosim"});
  const Watch watch({"traffic"}, meso.live());
  CHECK_MESSAGE(watch.result.status == 0, watch.result.err);
  checkSame(watch.events(), meso.fcd());
}

TEST_CASE("an empty lane name, as older recordings have for --mesosim, is no lane") {
  Events events = ParkingRun({"--mesosim"}).fcd();
  for (Json& event : events) {
    if (event.contains("attrs")) event["attrs"]["lane"] = "";
  }
  CHECK(replay({"traffic"}, events)["closing_speed"]["runs"] == 0);
}

TEST_CASE("termos-sumo leaves a user's own FCD file whole, and says that containers are then not published") {
  const TemporaryFolder folder;
  const Watch watch({idleScenario()}, ParkingRun({"--fcd-output", folder / "own.xml"}).live());
  CHECK_CONTAINS(watch.result.err, "containers are not published");
  CHECK_FALSE(select(eventsOf(folder / "own.xml"), {{"node", "box"}}).empty());
}

}  // namespace
}  // namespace termos::testing
