#include <fmt/core.h>

#include "reading.h"
#include "traces/open_trace.h"

namespace termos::testing {
namespace {

constexpr std::string_view kFcdEvents = R"(0 tick
0.5 position car 1 2 3 kind=vehicle speed=4.5 lane=1.10
1 position car 2 2 3 kind=vehicle speed=5 lane=1.10
1 position ann 7 8 kind=person speed=1
1.5 position ann 7.5 8 kind=person speed=1
1.5 leave car
2 position car 9 9 kind=vehicle
2 leave ann
)";

constexpr std::string_view kFcdXml = R"(<?xml version="1.0" encoding="UTF-8"?>
<!-- <configuration><fcd-output.geo value="false"/></configuration> -->
<fcd-export>
  <timestep time="0.00"/>
  <timestep time="00:00:00.50"><vehicle id="car" x="1.00" y="2.00" z="3.00" speed="4.50" lane="1.10"/></timestep>
  <timestep time="1.00">
    <vehicle id="car" x="2.00" y="2.00" z="3.00" speed="5.00" lane="1.10"/>
    <person id="ann" x="7.00" y="8.00" speed="1.00"/>
  </timestep>
  <timestep time="1.50"><person id="ann" x="7.50" y="8.00" speed="1.00"/></timestep>
  <timestep time="2.00"><vehicle id="car" x="9.00" y="9.00"/></timestep>
</fcd-export>
)";

constexpr std::string_view kFcdCsv =
    R"(timestep_time;vehicle_id;vehicle_x;vehicle_y;vehicle_z;vehicle_speed;vehicle_lane;person_id;person_x;person_y;person_speed
0.00;;;;;;;;;;
00:00:00.50;car;1.00;2.00;3.00;4.50;1.10;;;;
1.00;car;2.00;2.00;3.00;5.00;1.10;;;;
1.00;;;;;;;ann;7.00;8.00;1.00
1.50;;;;;;;ann;7,50;8,00;1,00
2.00;car;9.00;9.00;;;;;;;
)";

std::string drive(std::string_view geo, std::string_view secondX) {
  return fmt::format(R"(<!-- <fcd-output.geo value="{}"/> --><fcd-export>
    <timestep time="0"><vehicle id="a" x="11.000000" y="48.000000" speed="10"/></timestep>
    <timestep time="1"><vehicle id="a" x="{}" y="48.000000" speed="10"/></timestep></fcd-export>)",
                     geo, secondX);
}

TEST_CASE("FCD gives positions of vehicles and persons and who is missing from a step has left") {
  CHECK(spelt(kFcdXml) == kFcdEvents);
  CHECK(spelt(kFcdCsv) == kFcdEvents);
  CHECK(spelt("timestep_time;vehicle_id;vehicle_x;vehicle_y;note\n0;;;;ok\n1;a;1;2;ok\n") ==
        "0 tick\n1 position a 1 2 kind=vehicle note=ok\n");
  CHECK(spelt("time;id;x;y\n1:00:00:01.00;a;1;2\n", {.format = "fcd-csv"}) == "86401 position a 1 2 kind=vehicle\n");
}

TEST_CASE("a person and a vehicle with one id are two nodes") {
  CHECK(spelt(R"(<fcd-export><timestep time="0"><vehicle id="1" x="0" y="0"/><person id="1" x="5" y="5"/></timestep>
                 <timestep time="1"><person id="1" x="6" y="5"/></timestep></fcd-export>)") ==
        "0 position 1 0 0 kind=vehicle\n0 position person:1 5 5 kind=person\n"
        "1 position person:1 6 5 kind=person\n1 leave 1\n");
}

TEST_CASE("the header comment of FCD says whether x and y are degrees") {
  // A degree of longitude is 74,625 m at this latitude.
  CHECK(readTrace(drive("true", "11.000134")).positions.at(1).x == doctest::Approx(0.000134 * 74625).epsilon(1e-4));
  CHECK(readTrace(drive("true", "11.000134")).remarks.empty());
  CHECK(readTrace(drive("false", "21")).positions.at(1).x == 21);
  CHECK_CONTAINS(spelt(drive("true", "21")), "error: trace:3: the header says fcd-output.geo, but x and y move like");
  CHECK(readTrace(drive("true", "21"), {.metres = true}).positions.at(1).x == 21);
}

TEST_CASE("FCD as CSV needs --geo and warns when it looks so") {
  constexpr std::string_view kDegrees =
      "timestep_time;vehicle_id;vehicle_x;vehicle_y\n0;a;11.000000;48.000000\n1;a;11.000134;48.000000\n";
  CHECK_CONTAINS(spelt(kDegrees), "warning: trace: x and y were read as metres, but look like longitude and latitude");
  CHECK(readTrace(kDegrees, {.metres = true}).remarks.empty());
  const Reading reading = readTrace(kDegrees, {.geo = true});
  CHECK(reading.remarks.empty());
  CHECK(reading.positions.at(1).x == doctest::Approx(0.000134 * 74625).epsilon(1e-4));
}

TEST_CASE("FCD that is cut short is doubted and nobody leaves for it") {
  const std::string_view whole = kFcdEvents.substr(0, kFcdEvents.find("1 position car"));
  for (const std::string_view cut :
       {kFcdXml.substr(0, kFcdXml.find("7.00")), kFcdCsv.substr(0, kFcdCsv.find("8.00;1.00") + 1)}) {
    const Reading reading = readTrace(cut);
    CHECK(reading.events == whole);
    CHECK(reading.cutOff);
    CHECK_CONTAINS(linesWith(reading.remarks, "doubt: "), "cut short");
  }
}

TEST_CASE("bad FCD is named with its line and cause") {
  CHECK_CONTAINS(spelt("<?xml version='1.0'?>\n<netstate><timestep time='0'/></netstate>"),
                 "error: trace:2: this is SUMO's netstate dump");
  CHECK_CONTAINS(spelt("<orders/>"), "this XML is <orders>");
  CHECK_CONTAINS(spelt("timestep_time;edge_id;vehicle_id;vehicle_pos\n0;e;a;1\n"), "error: trace:1: not SUMO's FCD");
  const auto inStep = [](std::string_view text) {
    return spelt(fmt::format("<fcd-export><timestep time='5'>\n{}</timestep></fcd-export>", text));
  };
  CHECK_CONTAINS(inStep("<vehicle id='a' speed='1'/>"), "error: trace:2: there is no x and y");
  CHECK_CONTAINS(inStep("<vehicle id='a' x='1' y='nan'/>"), "error: trace:2: y must be a number");
  CHECK_CONTAINS(inStep("<vehicle x='1' y='1'/>"), "error: trace:2: the id is missing");
  CHECK_CONTAINS(inStep("<vehicle id='a' x='1' y='1'>"), "error: trace:2: not valid XML");
  CHECK_CONTAINS(inStep("</timestep><timestep time='4'>"), "error: trace:2: time goes back, from 5 to 4");
}

TEST_CASE("FCD is streamed") {
  std::string xml = "<fcd-export>\n";
  std::string csv = "timestep_time;vehicle_id;vehicle_x;vehicle_y;vehicle_lane\n";
  const std::string lane(100, 'l');
  for (int step = 0; step < 50'000; ++step) {
    xml += fmt::format("<timestep time='{}'><vehicle id='a' x='1' y='2' lane='{}'/></timestep>\n", step, lane);
    csv += fmt::format("{};a;1;2;{}\n", step, lane);
  }
  for (const std::string& contents : {xml, csv}) {
    const TemporaryFolder folder;
    Symbols symbols;
    const std::unique_ptr<EventSource> source = openTrace(folder.write("fcd", contents), symbols);
    Batch batch;
    while (batch.events.empty()) REQUIRE(source->next(batch));
    CHECK(source->progress().value() < 0.5);
  }
}

}  // namespace
}  // namespace termos::testing
