#include <fmt/core.h>

#include "reading.h"

namespace termos::testing {
namespace {

constexpr std::string_view kTracks = R"(0 position a 1.5 2 load=0.5
0 position b 1234.5 -4 load=full
0.5 position a 2.5 2
)";

/// The time of the first event, or the error.
std::string firstTime(std::string_view cells, const TraceOptions& options = {}, std::string_view heading = "time") {
  std::string table = fmt::format("id;{};x;y\n", heading);
  for (const std::string& cell : splitLines(cells)) table += fmt::format("a;{};1;2\n", cell);
  const Reading reading = readTrace(table, options);
  return reading.remarks.empty() ? reading.events.substr(0, reading.events.find(' ')) : reading.remarks;
}

TEST_CASE("a table as people save it gives the same as a clean one") {
  for (const std::string_view table : {
           "t,id,x,y,load\n0,a,1.5,2,0.5\n0,b,1234.5,-4,full\n0.5,a,2.5,2,\n",
           "\xef\xbb\xbfTime;Vehicle ID;X;Y;load\r\n0;a;1,5;2;0,5\r\n0;b;1.234,5;-4;full\r\n0,5;a;2,5;2;\r\n",
           "Run 7, x and y,,,\n\nt,id,x,y,load\n,,,,\n0,b,\"1,234.5\",-4,full\n\n0.5,a,2.5,2\n0,a,1.5,2,0.5",
           "track\ttime_ms\tx (km)\ty [m]\tload\ra\t0\t0.0015\t2\t0.5\ra\t500\t0.0025\t2\tNA\rb\t0\t1.2345\t-4\tfull\r",
           "# t id x y load\n0  a 1.5    2 0.5\n0  b 1234.5 -4 full\n0.5 a 2.5 2\n",
           "t,id,x,y,load\n0,a,1.5,2,0.5\n0,b,1234.5,-4,full\nt,id,x,y,load\n0.5,a,2.5,2,\n",
       }) {
    CHECK(spelt(table) == kTracks);
  }
}

TEST_CASE("--columns names columns or counts them") {
  constexpr std::string_view kGerman = "Zeit;Bus Nr;Ost;Nord;load\n0;a;1,5;2;0,5\n0;b;1234,5;-4;full\n0,5;a;2,5;2;\n";
  CHECK_CONTAINS(spelt(kGerman), R"(error: trace:1: no column for the position among "Zeit", "Bus Nr")");
  CHECK(spelt(kGerman, {.columns = "t=Zeit,id=bus nr,x=Ost,y=4"}) == kTracks);
  CHECK(spelt("a,3,1.5,2.5\na,4,2.5,2.5\n", {.columns = "id=1,t=2,x=3,y=4"}) ==
        "3 position a 1.5 2.5\n4 position a 2.5 2.5\n");
  CHECK_CONTAINS(spelt("t,id,x,y\n0,a,1,2\n", {.columns = "id=bus"}), "--columns id=bus: there is no such column");
}

TEST_CASE("an id that is ambiguous or missing gets a message with the choice") {
  constexpr std::string_view kTwoIds = "t,trip_id,vehicle_id,x,y\n0,7,a,1,2\n";
  CHECK_CONTAINS(spelt(kTwoIds), "choose with --columns id=trip_id or --columns id=vehicle_id");
  CHECK(spelt(kTwoIds, {.columns = "id=vehicle_id"}) == "0 position a 1 2 trip_id=7\n");
  CHECK(spelt("t,x,y\n0,1,2\n1,2,2\n") == "0 position trace 1 2\n1 position trace 2 2\n");
  CHECK_CONTAINS(spelt("t,who,x,y\n0,a,1,2\n0,b,5,2\n"), "error: trace:3: a time repeats or goes back");
  CHECK_CONTAINS(spelt("id,t,x,y\n1,0,1,2\n2,1,2,2\n3,2,3,2\n"), "warning: trace: \"id\" differs in every row");
  CHECK_CONTAINS(spelt("id,t,x,y\nbus,0,1,2\nbus,0,9,9\n"), "warning: trace: a later row puts the same node elsewhere");
}

TEST_CASE("ISO and epoch times name the same instant") {
  for (const std::string_view time :
       {"2024-03-01T12:30:00.25Z", "2024-03-01 13:30:00,25+01:00", "2024-03-01T12:30:00.250", "01.03.2024 12:30:00.25",
        "1709296200.25", "1709296200,25", "1709296200250", "1709296200250000", "1709296200250000000"}) {
    CHECK_MESSAGE(firstTime(time) == "1709296200.25", time);
  }
  CHECK(spelt("id,date,time,x,y\na,2024-03-01,12:30:00,1,2\n") == "1709296200 position a 1 2\n");
  CHECK(firstTime("1:30:00 PM") == "48600");
  CHECK(firstTime("1500", {.timeUnit = "ms"}) == "1.5");
}

TEST_CASE("the order of day and month comes from the other rows or from the user") {
  CHECK_CONTAINS(firstTime("01/03/2024 12:30"), "choose with --date-order dmy or --date-order mdy");
  CHECK(firstTime("01/03/2024 12:30", {.dateOrder = "dmy"}) == "1709296200");
  CHECK(firstTime("03/01/2024 12:30", {.dateOrder = "mdy"}) == "1709296200");
  CHECK(firstTime("01/03/2024 12:30\n13/03/2024 12:30") == "1709296200");
  CHECK(firstTime("03/01/2024 12:30\n03/13/2024 12:30") == "1709296200");
}

TEST_CASE("times that would be put in the wrong order are refused") {
  CHECK_CONTAINS(spelt("id,t,x,y\na,23:59:59,1,2\nb,23:59:59,1,2\na,00:00:00,1,2\n"),
                 "error: trace:4: the time of day passes midnight");
  CHECK_CONTAINS(spelt("id,date,time,x,y\na,2024-03-01,235959,1,2\na,2024-03-02,000001,1,2\n"),
                 "error: trace:3: the time begins anew on another date");
  CHECK_CONTAINS(firstTime("45352,52", {}, "datetime"), "looks like a spreadsheet's count of days");
  CHECK_CONTAINS(firstTime("5\nnoon"), "error: trace:3: the time must be a number");
}

TEST_CASE("a comma before three digits follows the other numbers or --decimal") {
  CHECK(spelt("t\tid\tx\ty\n0\ta\t1,234\t200,5\n") == "0 position a 1.234 200.5\n");
  CHECK(spelt("t\tid\tx\ty\n0\ta\t1,234\t2.5\n") == "0 position a 1234 2.5\n");
  CHECK_CONTAINS(spelt("t\tid\tx\ty\n0\ta\t1,234\t2\n"), "--decimal point or --decimal comma");
  CHECK(spelt("t\tid\tx\ty\n0\ta\t1,234\t200\n", {.decimal = "comma"}) == "0 position a 1.234 200\n");
}

TEST_CASE("rows without a fix are skipped with a warning") {
  const Reading reading = readTrace("t,lat,lon\n0,0,0\n1,,\n2,48,11\n");
  CHECK(reading.events == "2 position trace 0 0\n");
  CHECK_CONTAINS(reading.remarks, "skipped line 2: longitude and latitude are 0");
  CHECK_CONTAINS(reading.remarks, "skipped line 3: no position");
}

TEST_CASE("a bad row is named with its line and cause") {
  const auto third = [](const std::string& row) { return spelt("t,id,x,y,speed\n0,a,1,2,3\n" + row); };
  CHECK_CONTAINS(third("1,a,1,5,2,5,3\n"), "error: trace:3: the row has 7 cells, and the header 5");
  CHECK_CONTAINS(third("1,a,east,2,3\n"), "error: trace:3: x must be a number, not \"east\"");
  CHECK_CONTAINS(third("1,,1,2,3\n"), "error: trace:3: the id is missing");
  CHECK_CONTAINS(third("1,\"a,1,2,3\n"), "error: trace:3: a quote is never closed");
  CHECK_CONTAINS(third("1,M\xfcller,1,2,3\n"), "error: trace:3: the id is not UTF-8");
  CHECK(
      third("1,a,1,2") ==
      "0 position a 1 2 speed=3\ndoubt: trace: line 3 has 4 of its 5 cells and no line end; is the file cut short?\n");
}

}  // namespace
}  // namespace termos::testing
