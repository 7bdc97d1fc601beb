#include <fmt/core.h>

#include "reading.h"

namespace termos::testing {
namespace {

struct CarAt {
  double x = 0, y = 0, pos = 0, speed = 0;
  std::string_view lane = "east_0";
};

/// One letter for each step of a car that heads east: y for parked, n for not, and ? where the reader doesn't say.
std::string parkedAtEach(const std::vector<CarAt>& steps, int firstTime = 0) {
  std::string xml = "<fcd-export>";
  for (const CarAt& car : steps) {
    xml += fmt::format(
        R"(<timestep time="{}"><vehicle id="a" x="{}" y="{}" angle="90" speed="{}" pos="{}" lane="{}"/></timestep>)",
        firstTime++, car.x, car.y, car.speed, car.pos, car.lane);
  }
  std::string letters;
  for (const std::string& line : splitLines(spelt(xml + "</fcd-export>"))) {
    letters += line.ends_with("parked=true") ? 'y' : line.ends_with("parked=false") ? 'n' : '?';
  }
  return letters;
}

TEST_CASE("a vehicle in FCD is parked from its jump off the lane until it moves again") {
  CHECK(parkedAtEach({{9, 0, 9, 1}, {9.1, -3.2, 9.1, 0.1}, {9.1, -3.2, 9.1, 0}, {9.1, 0, 9.1, 0}, {11, 0, 11, 2}}) ==
        "nyynn");
  CHECK(parkedAtEach({{0, 0, 0, 9}, {30, -3.2, 30, 0}}) == "ny");
}

TEST_CASE("a vehicle that queues, changes lane or stops on a lane drawn too long is not parked") {
  CHECK(parkedAtEach({{9, 0, 9, 1}, {9.1, 0, 9.1, 0.1}, {9.1, 0, 9.1, 0}}) == "nnn");
  CHECK(parkedAtEach({{9, 0, 9, 0}, {9, 3.2, 9, 0, "east_1"}}) == "nn");
  CHECK(parkedAtEach({{0, 0, 0, 9}, {33, 0, 30, 0}}) == "nn");
}

TEST_CASE("FCD that begins in mid-run does not say whether a standing vehicle is parked") {
  CHECK(parkedAtEach({{9, -3.2, 9, 0}, {9, -3.2, 9, 0}, {9, 0, 9, 0}, {11, 0, 11, 2}}, 100) == "???n");
}

}  // namespace
}  // namespace termos::testing
