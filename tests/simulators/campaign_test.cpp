#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "support/process.h"

namespace termos::testing {
namespace {

TEST_CASE("the example campaign runs ns-3 when it is cut down") {
  std::string example = readFile(sourcePath("scenarios/aodv/faults.toml"));
  for (const auto& [whole, tiny] : {std::pair<std::string, std::string>{"to = 10", "to = 1"},
                                    {"--duration=30", R"(--duration=4", "--nodes=6", "--side=400", "--flows=2)"}}) {
    example.replace(example.find(whole), whole.size(), tiny);
  }
  const TemporaryFolder folder;
  const Finished done =
      runTermos({"campaign", folder.write("tiny.toml", example), "-o", folder / "out", "--json", "-"});
  REQUIRE_MESSAGE(done.status == 0, done.err);
  const nlohmann::json results = nlohmann::json::parse(done.out);
  CHECK(results["states"]["clean"] == 4);
  CHECK(results["scenarios"]["own_sequence_number"]["runs_with_pass"] == 4);
  CHECK(results["scenarios"]["destination_answers"]["runs_with_pass"] > 0);
}

}  // namespace
}  // namespace termos::testing
