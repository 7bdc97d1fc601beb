#include <doctest/doctest.h>

#include "differential/compare.h"

namespace termos::reference {
namespace {

void compareSeeds(std::uint64_t first, std::uint64_t last) {
  for (std::uint64_t seed = first; seed <= last; ++seed) {
    INFO("to see this case, shrunk: build/tests/compare_seeds ", seed);
    const Case generated = generateCase(seed);
    const std::string difference = compare(prepare(generated), generated.trace);
    REQUIRE_MESSAGE(difference.empty(), difference);
  }
}

TEST_CASE("the engine agrees with the reference on seeds 1 to 1250") { compareSeeds(1, 1250); }
TEST_CASE("the engine agrees with the reference on seeds 1251 to 2500") { compareSeeds(1251, 2500); }

TEST_CASE("the engine agrees with the reference on seeds up to 40000" * doctest::test_suite("long")) {
  compareSeeds(2501, 40000);
}

}  // namespace
}  // namespace termos::reference
