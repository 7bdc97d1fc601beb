#include <doctest/doctest.h>
#include <pugixml.hpp>

#include <cmath>
#include <map>
#include <set>

#include "watched.h"

namespace termos::testing {
namespace {

/// Cars that queue at the lights until one is teleported, a walker, and a passenger. Its step is half a second.
std::string writeConfiguration(const TemporaryFolder& folder, const std::string& walker = "walker") {
  folder.write("mixed.rou.xml", R"(<routes>
    <route id="through" edges="approach exit"/>
    <flow id="car" route="through" begin="0" period="4" number="5"/>
    <person id=")" + walker + R"(" depart="3"><walk edges="approach" arrivalPos="200"/></person>
    <person id="rider" depart="5" departPos="28"><ride from="approach" to="exit" lines="taxi"/></person>
    <vehicle id="taxi" route="through" depart="18"><stop lane="approach_0" endPos="30" duration="3"/></vehicle>
  </routes>)");
  return folder.write("mixed.sumocfg", R"(<configuration>
    <net-file value=")" + roadFile("road.net.xml") +
                                           R"("/>
    <route-files value="mixed.rou.xml"/>
    <step-length value="0.5"/> <time-to-teleport value="3"/> <precision value="6"/>
    <xml-validation value="never"/> <xml-validation.net value="never"/> <no-step-log value="true"/>
  </configuration>)");
}

/// Compares with the FCD output of a run of plain `sumo`.
void checkAgainstFcd(const Events& events, const std::string& configuration, const TemporaryFolder& folder) {
  REQUIRE(run({"sumo", "-c", configuration, "--fcd-output", folder / "fcd.xml"}).status == 0);
  pugi::xml_document fcd;
  REQUIRE(fcd.load_file((folder / "fcd.xml").c_str()));

  using Key = std::pair<double, std::string>;
  std::map<Key, Json> positions;
  for (const Json& at : select(events, {{"event", "position"}})) positions[{at["t"], at["node"]}] = at;
  std::set<Key> leaves;
  for (const Json& leave : select(events, {{"event", "leave"}})) leaves.emplace(leave["t"], leave["node"]);

  std::set<std::string> before;
  for (const pugi::xml_node step : fcd.child("fcd-export").children("timestep")) {
    const double time = step.attribute("time").as_double();
    std::set<std::string> now;
    for (const pugi::xml_node traveller : step.children()) {
      const std::string id = traveller.attribute("id").value();
      INFO(id, " at ", time);
      const auto found = positions.extract({time, id});
      REQUIRE(found);
      const Json& at = found.mapped();
      const auto differs = [&](const Json& object, const char* name) {
        return std::abs(object[name].get<double>() - traveller.attribute(name).as_double()) > 1e-5;
      };
      REQUIRE_FALSE((differs(at, "x") || differs(at, "y")));
      REQUIRE_FALSE((differs(at["attrs"], "speed") || differs(at["attrs"], "angle")));
      REQUIRE(at["attrs"]["kind"] == traveller.name());
      if (traveller.attribute("lane")) REQUIRE(at["attrs"]["lane"] == traveller.attribute("lane").value());
      if (traveller.attribute("type")) REQUIRE(at["attrs"]["type"] == traveller.attribute("type").value());
      now.insert(id);
      before.erase(id);
    }
    for (const std::string& id : before) CHECK(leaves.erase({time, id}) == 1);
    before = now;
  }
  CHECK(positions.empty());
  CHECK(leaves.empty());
  for (const char* id : {"car.4", "walker", "rider"}) CHECK_FALSE(select(events, {{"node", id}}).empty());
}

TEST_CASE("termos-sumo publishes what SUMO's FCD output shows") {
  const TemporaryFolder folder;
  const std::string configuration = writeConfiguration(folder);
  const Watch watch({idleScenario()}, {program("termos-sumo"), configuration});
  REQUIRE_MESSAGE(watch.result.status == 0, watch.result.err);
  checkAgainstFcd(watch.events(), configuration, folder);
}

TEST_CASE("termos-sumo publishes the same over TraCI") {
  const TemporaryFolder folder;
  const std::string configuration = writeConfiguration(folder);
  // SUMO's server listens on every interface, so it gets a network of its own.
  const Watch watch(
      {idleScenario()},
      {"unshare", "--map-root-user", "--net", "sh", "-ec",
       R"(PATH=$PATH:/usr/sbin; ip link set lo up; sumo -c "$1" --remote-port 8813 & "$2" --traci 8813; wait)", "sh",
       configuration, program("termos-sumo")});
  REQUIRE_MESSAGE(watch.result.status == 0, watch.result.err);
  checkAgainstFcd(watch.events(), configuration, folder);
}

TEST_CASE("a person with a vehicle's id is a node of its own, and words after -- reach SUMO") {
  const TemporaryFolder folder;
  const Events events =
      Watch({idleScenario()}, {program("termos-sumo"), writeConfiguration(folder, "car.0"), "--", "--end", "10"})
          .events();
  CHECK(select(events, {{"node", "car.0"}, {"t", 9.5}}).at(0)["attrs"]["kind"] == "vehicle");
  CHECK(select(events, {{"node", "person:car.0"}, {"t", 9.5}}).at(0)["attrs"]["kind"] == "person");
  CHECK(select(events, {{"event", "position"}, {"t", 10}}).empty());
}

TEST_CASE("without a monitor SUMO stops or goes on as chosen") {
  const TemporaryFolder folder;
  const Words command = {program("termos-sumo"), writeConfiguration(folder), "--to", "ipc://" + folder / "nobody"};
  for (const std::string choice : {"stop", "continue"}) {
    const Finished done = run(command, {}, {.environment = {"TERMOS_TIMEOUT=0.2", "TERMOS_ON_LOSS=" + choice}});
    CHECK(done.status == (choice == "stop" ? 1 : 0));
    CHECK_CONTAINS(done.err, "no monitor answered");
  }
}

TEST_CASE("termos-sumo says what is wrong with its input") {
  const TemporaryFolder folder;
  CHECK(run({program("termos-sumo")}).status == 2);
  CHECK_CONTAINS(run({program("termos-sumo"), folder / "none.sumocfg"}).err, "none.sumocfg");

  const std::string configuration = writeConfiguration(folder);
  folder.write("mixed.rou.xml", R"(<routes><vehicle id="lost" depart="0"><route edges="nowhere"/></vehicle></routes>)");
  const Watch watch({idleScenario()}, {program("termos-sumo"), configuration});
  CHECK(watch.result.status == 3);
  CHECK_CONTAINS(watch.result.err, "nowhere");
}

}  // namespace
}  // namespace termos::testing
