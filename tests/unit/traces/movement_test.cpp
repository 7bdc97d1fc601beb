#include "reading.h"

namespace termos::testing {
namespace {

/// Node 0 goes 20 m east in two seconds, and node 1 goes 5 m north in the second of them.
constexpr std::string_view kTwoWalks = R"(0 position 0 0 0 speed=10
0 position 1 50 50 speed=0
1 position 0 10 0 speed=10
1 position 1 50 50 speed=5
2 position 0 20 0 speed=0
2 position 1 50 55 speed=0
)";

TEST_CASE("every format of movement gives the same walks") {
  CHECK(spelt(R"(# nodes: 2
$node_(1) set X_ 50.0
$ns_ at 1.0 "\$node_(1) setdest 50.0 55.0 5.0" ;# north
$node_(1) set Y_ 50.0
$god_ set-dist 0 1 1
$ns_ at 0.0 "$node_(0) setdest 20.0 0.0 10.0"
# $ns_ at 1.0 "$node_(0) setdest 20.0 0.0 0.0"
$ns_ at 7.5 "$god_ set-dist 0 1 2"
$node_(0) set X_ 0.0
)") == kTwoWalks);
  CHECK(spelt("0.0 0.0 0.0 2.0 20.0 0.0\n1.0 50.0 50.0 2.0 50.0 55.0\n") == kTwoWalks);
  CHECK(spelt(R"(now=+0ns node=0 pos=0.000:0.000:0.000 vel=10.000:0.000:0.000
now=+0.0ns node=1 pos=50.000:50.000:0.000 vel=0.000:0.000:0.000
now=+1e+09ns node=1 pos=50.000:50.000:0.000 vel=0.000:0.000:0.000
now=+1e+09ns node=1 pos=50.000:50.000:0.000 vel=0.000:5.000:0.000
now=+2000000000.0ns node=0 pos=20.000:0.000:0.000 vel=0.000:0.000:0.000
now=+2s node=1 pos=50.000:55.000:0.000 vel=0.000:0.000:0.000
)") == kTwoWalks);
  CHECK(spelt("0 2 0 100 0 100\n2 1 50 55\n0 0 0 0\n2 0 20 0\n0 1 50 50\n1\t1\t50\t50\n") == kTwoWalks);
}

TEST_CASE("--step and --sample-until choose the samples") {
  constexpr std::string_view kWalk = "0.0 0.0 0.0 1.0 10.0 0.0 1000000.0 10.0 0.0\n";
  CHECK(spelt(kWalk, {.step = 0.4}) ==
        "0 position 0 0 0 speed=10\n0.4 position 0 4 0 speed=10\n0.8 position 0 8 0 speed=10\n"
        "1.2 position 0 10 0 speed=0\n1000000 tick\n");
  CHECK(spelt(kWalk, {.sampleUntil = 0.5}) == "0 position 0 0 0 speed=10\n0.5 position 0 5 0 speed=10\n");
  CHECK_CONTAINS(spelt(kWalk, {.step = 0}), "error: --step must be");
}

TEST_CASE("ns-2 movement may begin before 0 and the last command of an instant counts") {
  CHECK(spelt(R"($node_(0) set X_ 0
$ns_ at -1.5 "$node_(0) setdest 0 99 7"
$ns_ at -1.5 "$node_(0) setdest 100 0 2"
$ns_ at 0 "$node_(0) setdest 3 4 4"
)") == "-1.5 position 0 0 0 speed=2\n-1 position 0 1 0 speed=2\n0 position 0 3 0 speed=4\n1 position 0 3 4 speed=0\n");
}

TEST_CASE("a node of ns-2 is there only while it is switched on") {
  constexpr std::string_view kPlace = "$node_(3) set X_ 1\n$node_(3) set Z_ 2\n";
  constexpr std::string_view kActivity = "$ns_ at 1.5 \"$g(3) start\"; # SUMO-ID: a\n$ns_ at 2.25 \"$g(3) stop\"\n";
  constexpr std::string_view kVisit = "1.5 position 3 1 0 2 speed=0\n2.25 leave 3\n";
  CHECK(spelt(std::string(kPlace) + "$ns_ at 2.25 \"$node_(3) switch OFF\"\n$ns_ at 1.5 \"$node_(3) switch ON\"\n") ==
        kVisit);
  CHECK(spelt(std::string(kPlace).append(kActivity)) == kVisit);
  CHECK_CONTAINS(spelt(kActivity), "error: trace: it only switches nodes on and off");
}

TEST_CASE("a timed set X_ moves a node at once") {
  CHECK(spelt("$node_(0) set X_ 1\n$ns_ at 2 \"$node_(0) set X_ 9\"\n") ==
        "0 position 0 1 0 speed=0\n2 position 0 9 0 speed=0\n");
}

TEST_CASE("BonnMotion has waypoints with z") {
  constexpr std::string_view kClimb = "0 position 0 1 1 speed=3\n1 position 0 1 1 3 speed=0\n";
  CHECK(spelt("#3D\n0.0 1.0 1.0 0.0 1.0 1.0 1.0 3.0\n") == kClimb);
  CHECK(spelt("0.0 1.0 1.0 0.0 1.0 1.0 1.0 3.0\n", {.format = "bonnmotion-3d"}) == kClimb);
}

TEST_CASE("a line of BonnMotion may be longer than what recognition looks at") {
  std::string line;
  for (int time = 0; time <= 10'000; ++time) line += std::to_string(time) + ".0 1.5 2.5 ";
  CHECK(spelt(line + "\n") == "0 position 0 1.5 2.5 speed=0\n10000 tick\n");
}

TEST_CASE("an ns-3 time with an exponent is exact") {
  CHECK(spelt("now=+2.89083e+10ns node=9 pos=1.000:2.000:0.000 vel=3.000:4.000:0.000\n") ==
        "28.9083 position 9 1 2 speed=5\n");
}

TEST_CASE("bad movement is named with its line and cause") {
  const auto second = [](const std::string& line) { return spelt("$node_(0) set X_ 1\n" + line); };
  CHECK_CONTAINS(second("$ns_ at 1 \"$node_(0) setdest 1 2\""), "error: trace:2: the speed is missing");
  CHECK_CONTAINS(second("$ns_ at 1 \"$node_(0) setdest 1 2 3"), "error: trace:2: a quote is not closed");
  CHECK_CONTAINS(second("$ns_ at 1 \"$node_(0) setdest 1 2 -3\""), "error: trace:2: the speed must be 0 or more");
  CHECK_CONTAINS(second("$node_($i) set X_ 1"), "error: trace:2: a node must be written out");
  CHECK_CONTAINS(second("$node_(0) color red"), "warning: trace: skipped line 2");
  CHECK_CONTAINS(spelt("0 1 1 5 2\n", {.format = "bonnmotion"}), "error: trace:1: the line has 5 numbers");
  CHECK_CONTAINS(spelt("now=+1ns node=0 pos=1:2 vel=0:0:0\n"), "error: trace:1: pos= must be X:Y:Z");
  CHECK_CONTAINS(spelt("0 2 0 9 0 9\n0 a 1 1\n1 a 1\n"), "error: trace:3: a line must be TIME ID X Y");
}

}  // namespace
}  // namespace termos::testing
