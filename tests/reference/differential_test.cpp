#include <doctest/doctest.h>

#include "differential/compare.h"

namespace termos::reference {
namespace {

void compareSeeds(std::uint64_t first, std::uint64_t last) {
  std::uint64_t accepted = 0;
  for (std::uint64_t seed = first; seed <= last; ++seed) {
    INFO("to see this case, shrunk: build/tests/compare_seeds ", seed);
    const Case generated = generateCase(seed);
    const Trial trial = prepare(generated);
    const std::string difference = compare(trial, generated.trace);
    REQUIRE_MESSAGE(difference.empty(), difference);
    accepted += trial.loaded.refused() ? 0 : 1;
  }
  CHECK(accepted >= (last - first) * 95 / 100);
}

TEST_CASE("the engine agrees with the reference on seeds 1 to 1100") { compareSeeds(1, 1100); }
TEST_CASE("the engine agrees with the reference on seeds 1101 to 2200") { compareSeeds(1101, 2200); }
TEST_CASE("the engine agrees with the reference on the idioms of seeds 2201 to 3300") { compareSeeds(2201, 3300); }
TEST_CASE("the engine agrees with the reference on the tables and rules of seeds 3301 to 4400") {
  compareSeeds(3301, 4400);
}

TEST_CASE("the engine agrees with the reference on seeds up to 44000" * doctest::test_suite("long")) {
  compareSeeds(4401, 44000);
}

}  // namespace
}  // namespace termos::reference
