#include <fmt/core.h>

#include "reading.h"

namespace termos::testing {
namespace {

constexpr std::string_view kMeetings = R"(20 node 1
20 node 2
20 node 3
20 link 1 peer=2
40 link 2 peer=3
60 unlink 1 peer=2
60 unlink 2 peer=3
)";

TEST_CASE("every format of contacts gives the same links in any order of rows") {
  CHECK(spelt("60 CONN 2 1 down\n40.0\tCONN\t2\t3\tup\n20 CONN 1 2 up\n60 CONN 2 3 down\n") == kMeetings);
  CHECK(spelt("3\t2\t40\t60\n2 1 35 60\n1  2 20 45\n") == kMeetings);
  CHECK(spelt("start,end,source,target\n40,60,2,3\n20,60,1,2\n") == kMeetings);
  CHECK(spelt("40\t2\t3\n20 1 2\n40 2 1\n", {.step = 20}) == kMeetings);
  CHECK(spelt("40 2 3 NUR PAT\n20 1 2 MED NUR\n40 2 1 NUR MED\n", {.step = 20}) == kMeetings);
  CHECK(spelt("2 3 40\n1 2 20\n2 1 40\n", {.step = 20, .columns = "a=1,b=2,t=3"}) == kMeetings);
}

TEST_CASE("a table of contacts as people save it gives the same as a clean one") {
  for (const std::string_view table : {
           "Ward 3,,,\n\nsource , target , start , end\n2,3,40,60\n,,,\n1,2,20,60\n",
           "sep=;\nnote;from;to;start;end\n\"late; again\";2.0;3.0;40,0;60,0\n;1.0;2.0;20,0;60,0\n",
           "room\ta\tb\tstart\tend\n\t2\t3\t40\t60\nhall 2\t1\t2\t20\t60\n",
           "# start end i j\n40 60 2 3\n20\t60\t1\t2\n",
           "# Each line has a b start end\n2 3 40 60\n1 2 20 60\n",
       }) {
    CHECK(spelt(table) == kMeetings);
  }
  CHECK_CONTAINS(spelt("a,b,start,end,rssi\n1,,20,60,70\n"), "error: trace:2: a node is missing");
  CHECK_CONTAINS(spelt("20.0\t1.0\t2.0\n"), "if these are contacts, pass --format contacts");
}

TEST_CASE("sightings last a tick of their clock and a warning says how long") {
  CHECK(spelt("20 1 2\n40 1 2\n40 2 3\n") ==
        std::string(kMeetings) +
            "warning: trace: each contact was taken to last 20s, going by the times; --step sets it\n");
}

TEST_CASE("a contact of no length lasts a nanosecond") {
  constexpr std::string_view kBrush = "5 node a\n5 node b\n5 link a peer=b\n5.000000001 unlink a peer=b\n";
  CHECK(spelt("a b 5 5\n") == kBrush);
  CHECK(spelt("5 CONN a b up\n5 CONN a b down\n") == kBrush);
  CHECK(spelt("5 CONN a b down\n5 CONN a b up\n") == kBrush);
}

TEST_CASE("a connection lasts while any interface is up and through a break of no length") {
  constexpr std::string_view kLong = "1 link a peer=b\n9 unlink a peer=b\n";
  const auto links = [](std::string_view trace) { return linesWith(spelt(trace), "link"); };
  CHECK(links("1 CONN a b up bt\n3 CONN a b up wifi\n5 CONN a b down bt\n9 CONN a b down wifi\n") == kLong);
  CHECK(links("1 CONN a b up\n5 CONN a b up\n5 CONN a b down\n9 CONN a b down\n") == kLong);
  CHECK(links("1 CONN a b down\n1 CONN a b up\n9 CONN a b down\n") == kLong);
  CHECK(links("1 CONN a b up\n") == "1 link a peer=b\n");
}

TEST_CASE("Haggle's six columns are contacts though they would do for waypoints") {
  std::string trace;
  for (int i = 1; i <= 10; ++i) trace += fmt::format("1\t2\t{}\t{}\t{}\t95\n", 100 * i, 100 * i + 5, i);
  const Reading reading = readTrace(trace);
  CHECK(reading.remarks.empty());
  CHECK(splitLines(linesWith(reading.events, " link 1 peer=2")).size() == 10);
  CHECK_CONTAINS(spelt("1 2 100 105 1 95\n"), "choose with --format bonnmotion or --format contacts");
}

TEST_CASE("what is odd in contacts is said") {
  CHECK_CONTAINS(spelt("1 CONN a b up\n2 CONN a a up\n"), "warning: trace: skipped line 2: a node's contact with");
  CHECK_CONTAINS(spelt("1 CONN a b up\n2 CONN a b off\n"), "error: trace:2: a connection must be up or down");
  CHECK_CONTAINS(spelt("a b 1 2\na b 5 4\n", {.format = "contacts"}), "error: trace:2: the contact ends at 4, before");
  CHECK_CONTAINS(spelt("1 2 1700000000\n1 3 1700000020\n"), "the time may be in the first column or the third");
}

}  // namespace
}  // namespace termos::testing
