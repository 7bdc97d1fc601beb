#include <cstdlib>

#include "converted.h"

namespace termos::testing {
namespace {

/// Three cars drive 1.5 km east and 1.7 km north, on the central meridian of a UTM zone, and someone walks.
struct SumoRun {
  TemporaryFolder folder;

  SumoRun() {
    folder.write("n.nod.xml", R"(<nodes><node id="w" x="9.00" y="48.00"/><node id="m" x="9.02" y="48.00"/>
      <node id="n" x="9.02" y="48.015"/></nodes>)");
    folder.write("n.edg.xml", R"(<edges><edge id="east" from="w" to="m" speed="30" sidewalkWidth="2"/>
      <edge id="north" from="m" to="n" speed="30" sidewalkWidth="2"/></edges>)");
    folder.write("r.rou.xml", R"(<routes><route id="r" edges="east north"/>
      <flow id="car" route="r" begin="1" period="10" number="3"/>
      <person id="walker" depart="3"><walk edges="east" arrivalPos="30"/></person></routes>)");
    make(folder, {"netconvert", "--xml-validation=never", "-n", "n.nod.xml", "-e", "n.edg.xml", "--proj.utm", "-o",
                  "n.net.xml"});
  }

  void sumo(Words outputs) const {
    outputs.insert(outputs.begin(), {"sumo", "--xml-validation=never", "--xml-validation.net=never", "-n", "n.net.xml",
                                     "-r", "r.rou.xml", "--step-length=0.5"});
    make(folder, outputs);
  }

  void tool(const std::string& script, Words arguments) const {
    const char* home = std::getenv("SUMO_HOME");
    arguments.insert(arguments.begin(), {"/usr/bin/python3",
                                         std::string(home != nullptr ? home : "/usr/share/sumo") + "/tools/" + script});
    make(folder, arguments);
  }
};

TEST_CASE_FIXTURE(SumoRun, "SUMO's FCD gives the same events as XML and gzipped with clock times and as CSV") {
  sumo({"--fcd-output=fcd.xml", "--tripinfo-output=trips.xml"});
  sumo({"--fcd-output=clock.xml.gz", "--human-readable-time"});
  tool("xml/xml2csv.py", {"fcd.xml"});
  const std::vector<Json> events = converted(folder, {"fcd.xml"});
  CHECK((converted(folder, {"clock.xml.gz"}) == events));
  CHECK((converted(folder, {"fcd.csv"}) == events));

  const std::vector<std::string> trips = splitLines(readFile(folder / "trips.xml"));
  std::size_t positions = 0;
  std::size_t leaves = 0;
  for (const Json& event : events) {
    positions += event["event"] == "position" ? 1 : 0;
    if (event["event"] != "leave" || event["node"] == "walker") continue;
    ++leaves;
    const std::string id = "<tripinfo id=" + event["node"].dump();
    const auto trip = std::ranges::find_if(trips, [&](const std::string& line) { return contains(line, id); });
    REQUIRE(trip != trips.end());
    CHECK_CONTAINS(*trip, " arrival=\"" + Json(event["t"].get<double>()).dump());
  }
  CHECK(leaves == 3);
  const auto hasPlace = [](const std::string& line) { return contains(line, " x=\""); };
  CHECK(positions == std::ranges::count_if(splitLines(readFile(folder / "fcd.xml")), hasPlace));
}

TEST_CASE_FIXTURE(SumoRun, "SUMO's longitude and latitude give its own distances") {
  sumo({"--fcd-output=metres.xml"});
  sumo({"--fcd-output=geo.xml", "--fcd-output.geo"});
  tool("xml/xml2csv.py", {"geo.xml"});
  const std::vector<Json> metres = converted(folder, {"metres.xml"});
  const std::vector<Json> geo = converted(folder, {"geo.xml"});
  for (const double time : {50, 80, 120}) {
    const auto driven = [&](const auto& events) {
      return distance(placeAt(events, "car.0", 1), placeAt(events, "car.0", time));
    };
    constexpr double kUtmScale = 0.9996;
    CHECK(driven(metres) > 1000);
    CHECK(std::abs(driven(geo) - driven(metres) / kUtmScale) < 0.2);
  }
  CHECK((converted(folder, {"geo.csv", "--geo"}) == geo));
  CHECK_CONTAINS(runTermos({"convert", folder / "geo.csv", "-o", "-"}).err, "pass --geo");
}

TEST_CASE_FIXTURE(SumoRun, "SUMO's netstate dump and a run without traffic are never green") {
  sumo({"--netstate-dump=fcd.xml", "--fcd-output=empty.xml", "--end=1"});
  const Finished dump = runTermos({"replay", "traffic", "--trace", folder / "fcd.xml"});
  CHECK(dump.status == 2);
  CHECK_CONTAINS(dump.err, "netstate dump");
  const Finished empty = runTermos({"replay", "traffic", "--trace", folder / "empty.xml"});
  CHECK(empty.status == 3);
  CHECK_CONTAINS(empty.out + empty.err, "no events");
}

TEST_CASE_FIXTURE(SumoRun, "SUMO's export to ns-2 follows the FCD a step behind") {
  sumo({"--fcd-output=fcd.xml"});
  tool("traceExporter.py", {"-i", "fcd.xml", "--ns2mobility-output=moves.tcl", "--ns2activity-output=active.tcl"});
  folder.write("all.tcl", readFile(folder / "moves.tcl") + readFile(folder / "active.tcl"));
  const std::vector<Json> fcd = converted(folder, {"fcd.xml"});
  const std::vector<Json> moves = converted(folder, {"all.tcl", "--step=0.5"});
  for (const double time : {12, 30, 50}) {
    CHECK(distance(placeAt(moves, 1, time + 0.5), placeAt(fcd, "car.1", time)) < 0.2);
  }
  const auto ofSecondCar = [](const Json& event) { return event.value("node", -1) == 1; };
  CHECK(std::ranges::find_if(moves, ofSecondCar)->at("t") == 11);
}

}  // namespace
}  // namespace termos::testing
