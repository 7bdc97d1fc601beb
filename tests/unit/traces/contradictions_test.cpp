// A reading that a file's own headings or values contradict is never silent.

#include <fmt/core.h>

#include "reading.h"

namespace termos::testing {
namespace {

/// The times of a track whose rows lie a metre apart, and then the remarks.
std::string timesOf(std::string_view heading, std::initializer_list<std::string_view> cells,
                    const TraceOptions& options = {}) {
  std::string table = fmt::format("{},x,y\n", heading);
  int x = 200;
  for (const std::string_view cell : cells) table += fmt::format("{},{},0\n", cell, x++);
  const Reading reading = readTrace(table, options);
  std::string times;
  for (const std::string& line : splitLines(reading.events)) times += line.substr(0, line.find(' ') + 1);
  return times + reading.remarks;
}

TEST_CASE("a time's unit is read from its heading, however that is spelt") {
  for (const char* heading : {"TimeUS", "time_usec", "timestamp [microseconds]", "Time in us", "micros", "time_boot_us",
                              "Time (\u00b5s since boot)", "us_since_boot"}) {
    CHECK_MESSAGE(timesOf(heading, {"60000000", "60050000"}) == "60 60.05 ", heading);
  }
  CHECK(timesOf("time_hours", {"1", "1.5"}) == "3600 5400 ");
  CHECK(timesOf("time (UTC)", {"1", "2"}) == "1 2 ");
  CHECK_CONTAINS(timesOf("time (frames)", {"1", "2"}), "warning: trace: the unit of \"time (frames)\" is not known");
  CHECK_CONTAINS(timesOf("time_ms", {"1", "2"}, {.timeUnit = "s"}), "--time-unit s overrules the heading");
}

TEST_CASE("a unit that only a title or a comment names is not passed over") {
  for (const std::string_view remark :
       {"# time in milliseconds", "Flight 7; timestamps are in MS", "# time unit: us"}) {
    CHECK_CONTAINS(spelt(fmt::format("{}\ntime,x,y\n1000,200,0\n", remark)), "the times were read as seconds, but the");
  }
  for (const std::string_view remark : {"# time in seconds", "# a time step of 100 ms", "# units: m"}) {
    CHECK(readTrace(fmt::format("{}\ntime,x,y\n1000,200,0\n", remark)).remarks == "");
  }
}

TEST_CASE("a point that may group thousands is warned of where other numbers have none") {
  CHECK_CONTAINS(spelt("t;x;y\n0;900;5\n1;1.100;5\n"), "\"1.100\" was read with a decimal point");
  CHECK(readTrace("t;x;y\n0;900.000;5\n1;1.100;5\n").remarks == "");
  CHECK(readTrace("t;x;y\n0;900;5\n1;1.125;5\n").remarks == "");
}

TEST_CASE("averages under an unknown label are warned of") {
  CHECK_CONTAINS(spelt("id,t,x,y\na,0,210,20\na,2,212,22\nMedia,1,211,21\n"), "holds the averages of the rows above");
  CHECK(readTrace("id,t,x,y\na,0,210,20\nb,0,212,22\nc,0,211,21\n").remarks == "");
}

TEST_CASE("speeds show the unit of the times") {
  const auto flight = [](std::string_view speedName, double speed, std::int64_t step,
                         const TraceOptions& options = {}) {
    std::string table = fmt::format("timestamp,x,y,{}\n", speedName);
    for (int i = 0; i < 3; ++i) table += fmt::format("{},{},0,{}\n", (1200 + i) * step, 200 + 0.25 * i, speed);
    return readTrace(table, options).remarks;
  };
  CHECK(flight("vx", 5, 50'000) ==
        "error: trace: the times put a node's rows 50000 s apart, but \"vx\" and the positions say 0.05 s; pass "
        "--time-unit us, or name the positions' unit in their headings, as in \"x (km)\"\n");
  CHECK(flight("vx", 5, 50'000, {.timeUnit = "us"}) == "");
  for (const char* name : {"speed", "Spd", "gps_speed"}) CHECK_CONTAINS(flight(name, 5, 50), "--time-unit ms");
  CHECK_CONTAINS(flight("speed_kmh", 18, 50), "warning: trace: the times put a node's rows 50 s apart");
  CHECK_CONTAINS(flight("vx", 5, 50'000, {.timeUnit = "ms"}), "--time-unit us");
  // These would pass for an epoch time in milliseconds.
  CHECK_CONTAINS(flight("vx", 1, 250'000'000), "--time-unit ns");
  CHECK(flight("speed", 0.9, 1) == "");
  CHECK(flight("vy", 5000, 1) == "");
  CHECK_CONTAINS(spelt("t,x,y,speed\n0,0,0,10\n1,600,0,10\n2,1200,0,10\n"), "--time-unit min");
}

TEST_CASE("without speeds, a pace that nothing keeps is warned of") {
  CHECK_CONTAINS(timesOf("t", {"60000000", "60050000"}), "warning: trace: a node's rows are 50000 seconds apart");
  CHECK(timesOf("t", {"0", "50000"}, {.timeUnit = "s"}) == "0 50000 ");
  CHECK_CONTAINS(timesOf("t", {"60000000", "60060000"}), "rows are 60000 seconds apart");
  CHECK(timesOf("t", {"0", "3600"}) == "0 3600 ");
  CHECK(timesOf("t", {"1700000000", "1700050000"}) == "1700000000 1700050000 ");
  CHECK_CONTAINS(spelt("t,x,y\n2.001,0,0\n2.002,900,0\n2.003,1800,0\n"), "nodes move at 9e+05 m/s");
}

TEST_CASE("a spreadsheet's days are not read as seconds") {
  const auto serials = {std::string_view("45356.5208333333"), std::string_view("45356.5209490741")};
  CHECK_CONTAINS(timesOf("timestamp", serials), "error: trace:2: the time \"45356.5208333333\" looks like a spread");
  CHECK(timesOf("timestamp", serials, {.timeUnit = "d"}) == "3918803400 3918803410 ");
  CHECK_CONTAINS(timesOf("time", {"0.520833333", "0.520949074"}), "--time-unit d");
  CHECK_CONTAINS(timesOf("time", {"45356.52083", "45356.52095"}), "--time-unit d");
  CHECK_CONTAINS(timesOf("time", {"45356.5", "45356.5416666667"}), "--time-unit d");
  CHECK_CONTAINS(timesOf("time", {"45356.5208", "45356.5215", "45356.5222"}), "--time-unit d");
  CHECK_CONTAINS(timesOf("time", {"2460375.02083333", "2460375.02094907"}), "a Julian day");
  CHECK_CONTAINS(timesOf("time", {"739316.520833333", "739316.520949074"}), "MATLAB's datenum");
  CHECK(timesOf("time", {"45356.5", "45356.51"}) == "45356.5 45356.51 ");
  CHECK(timesOf("time", {"0", "0.033333333", "0.066666667"}) == "0 0.033333333 0.066666667 ");
}

TEST_CASE("dates and clocks without their marks are not read as counts") {
  CHECK(timesOf("time", {"20240301123000", "20240301123100"}) == "1709296200 1709296260 ");
  CHECK(timesOf("time", {"202403011230", "202403011231"}) == "1709296200 1709296260 ");
  CHECK(timesOf("date", {"20240301", "20240302"}) == "1709251200 1709337600 ");
  CHECK_CONTAINS(timesOf("utc", {"123058", "123059", "123100"}), "the column runs like HHMMSS");
  CHECK(timesOf("utc", {"123058", "123059", "123060"}) == "123058 123059 123060 ");
}

TEST_CASE("radians are not read as degrees") {
  const Reading reading = readTrace("t,lat_rad,lon_rad\n0,0.8,0.2\n10,0.80001,0.2\n");
  CHECK(reading.positions.at(1).y == doctest::Approx(63.68).epsilon(1e-3));
}

TEST_CASE("a row that sums up the others is skipped with a warning") {
  const std::string table = "name,time,x,y\na,0.5,10,20\na,1.5,12,21\n";
  const std::string track = "0.5 position a 10 20\n1.5 position a 12 21\n";
  for (const char* row : {"Total,2.0,22,41", "TOTAL:,,22,41", "Grand Total,2,22,41", "a Total,2,22,41",
                          "Mean,1,11,20.5", "Summe,2,22,41", "Max,1.5,12,21", "count,2,2,2", ",Average,11,20.5"}) {
    CHECK_MESSAGE(spelt(table + row) == track + "warning: trace: skipped line 4: a total, an average or the like\n",
                  row);
  }
  CHECK_CONTAINS(spelt("t,x,y\n0,1,2\nSubtotal,1,2\n1,3,2\nSubtotal,3,2\nTotal,4,4\n"),
                 "skipped 3 lines, from line 3 on");
  CHECK_CONTAINS(spelt(table + "Yhteens\u00e4,2,22,41\n"), "line 4 was read as a node, but holds the sums");
  CHECK(spelt(table + "Max,2,5,5\n") == track + "2 position Max 5 5\n");
  CHECK_CONTAINS(spelt(table + "Total,2,5,5\nTotal,3,6,5\n"),
                 "3 position Total 6 5\nwarning: trace: \"Total\" has several");
}

TEST_CASE("a table that may be FCD with few columns says so") {
  CHECK_CONTAINS(spelt("time,id,x,y,lane\n0.00,a,205,0,r_0\n"), "pass --format fcd-csv");
  constexpr std::string_view kTable = "time;id;x;y;speed\n0.00;a;5.00;0.00;10.00\n";
  CHECK_CONTAINS(spelt(kTable), "if this is SUMO's FCD, pass --format fcd-csv");
  CHECK(readTrace(kTable, {.format = "csv"}).remarks == "");
}

TEST_CASE("a node that would arrive after the end of time is named") {
  const std::string start = "$node_(4) set X_ 0\n$ns_ at 0 \"$node_(4) setdest 1000 1000 0.0000001\"\n";
  CHECK_CONTAINS(spelt(start), "warning: trace: the arrival of node 4 is out of range");
  CHECK(readTrace(start, {.sampleUntil = 5}).remarks == "");
  CHECK(readTrace(start + "$ns_ at 1 \"$node_(4) setdest 5 0 5\"\n").remarks == "");
  CHECK(readTrace("now=+0ns node=0 pos=0:0:0 vel=1:0:0\n").remarks == "");
}

}  // namespace
}  // namespace termos::testing
