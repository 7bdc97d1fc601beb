#include "reading.h"

namespace termos::testing {
namespace {

constexpr std::string_view kRowsWithGap = R"(0.00;a;5.00;0.00;90.00;car;10.00;5.00;road_0;;0.00
0.00;b;50.00;0.00;90.00;car;10.00;50.00;road_0;;0.00
1.00;a;15.00;0.00;90.00;car;10.00;15.00;road_0;;0.00
2.00;a;25.00;0.00;90.00;car;10.00;25.00;road_0;;0.00
9.00;c;5.00;0.00;90.00;car;10.00;5.00;road_0;;0.00
)";
constexpr std::string_view kPlainHeader = "time;id;x;y;angle;type;speed;pos;lane;edge;slope\n";

std::string leavesOf(std::string_view header, std::string_view rows, const TraceOptions& options = {}) {
  const Reading reading = readTrace(std::string(header) + std::string(rows), options);
  return linesWith(reading.events, "leave") + reading.remarks;
}

TEST_CASE("SUMO's CSV is FCD with either header, and everybody leaves at a step that it omits") {
  constexpr std::string_view kTagged =
      "timestep_time;vehicle_id;vehicle_x;vehicle_y;vehicle_angle;vehicle_type;vehicle_speed;vehicle_pos;vehicle_lane;"
      "vehicle_edge;vehicle_slope\n";
  CHECK(leavesOf(kPlainHeader, kRowsWithGap) == "1 leave b\n3 leave a\n");
  CHECK(leavesOf(kTagged, kRowsWithGap) == "1 leave b\n3 leave a\n");
}

TEST_CASE("the length of an omitted step is that of the shortest, wherever it stands") {
  constexpr std::string_view kHeader = "timestep_time;vehicle_id;vehicle_x;vehicle_y\n";
  CHECK(leavesOf(kHeader, "0;a;1;1\n9;b;1;1\n9.5;b;2;1\n") == "0.5 leave a\n");
  CHECK(leavesOf(kHeader, "0;a;1;1\n0.33;a;1;1\n0.67;a;1;1\n1;a;1;1\n") == "");
  CHECK(leavesOf(kHeader, "0;;;\n1;a;1;1\n5;a;1;1\n") == "");
}

TEST_CASE("a table that only shares some headings with FCD is not FCD") {
  CHECK(leavesOf("time,id,x,y,speed,lane\n", "0,a,1,1,0,2\n1,b,1,1,0,2\n1,c,1,1,0,2\n2,c,1,1,0,2\n") == "");
  CHECK(leavesOf("time,id,x,y,angle,pos,lane\n", "0,a,1,1,0,0,l\n1,a,1,1,0,0,l\n0,b,1,1,0,0,l\n") == "");
  CHECK(leavesOf(kPlainHeader, kRowsWithGap, {.format = "csv"}).find("leave b") == std::string::npos);
}

TEST_CASE("a point among FCD's decimal commas groups thousands") {
  CHECK(spelt("timestep_time;vehicle_id;vehicle_x;vehicle_y\n0;a;999,5;2\n1;a;1.010;2\n") ==
        "0 position a 999.5 2 kind=vehicle\n1 position a 1010 2 kind=vehicle\n");
}

}  // namespace
}  // namespace termos::testing
