#include <doctest/doctest.h>

#include <filesystem>
#include <regex>

#include "watched.h"

namespace termos::testing {
namespace {

constexpr int kNodes = 16;

struct DefectCatch {
  const char* scenario;
  const char* defect;
  const char* seed = "1";
};
constexpr DefectCatch kCatches[] = {
    {"local_monotonicity", "merge-keeps-own-count"}, {"self_inclusion", "split-sends-own-part"},
    {"change_justification", "split-on-any-break"},  {"membership_agreement", "partial-member-list"},
    {"wrong_split", "split-by-leader-distance"},     {"concurrent_merge", "merge-while-asking"},
    {"concurrent_split", "split-in-two", "2"},       {"split_and_merge", "silent-refusal"},
};

/// A run of tools/case_study/run.
struct Study {
  explicit Study(const Words& options) {
    const TemporaryFolder folder;
    Words command{sourcePath("tools/case_study/run"), "--summary", folder / "summary"};
    command.insert(command.end(), options.begin(), options.end());
    const std::string programs = std::filesystem::path(program()).parent_path();
    result = run(command, {}, {.environment = {"TERMOS_BIN=" + programs}, .patience = std::chrono::minutes(30)});
    REQUIRE_MESSAGE(result.status != 2, result.err);
    table = Json::parse(readFile(folder / "summary")).at("scenarios");
  }

  int count(const std::string& scenario, const std::string& column) const { return table.at(scenario).at(column); }

  /// A number that the simulator itself counted, by the words that follow it.
  int total(const std::string& of) const {
    std::smatch found;
    REQUIRE_MESSAGE(std::regex_search(result.out, found, std::regex("(\\d+) " + of)), result.out);
    return std::stoi(found[1]);
  }

  Finished result;
  Json table;
};

void checkCleanAndCovered(const Study& study) {
  CHECK_MESSAGE(study.result.status == 0, study.result.out, study.result.err);
  CHECK(study.table.size() == std::size(kCatches));
  for (const DefectCatch& row : kCatches) {
    const std::string scenario = row.scenario;
    CAPTURE(scenario);
    CHECK_CONTAINS(study.result.out, scenario);
    CHECK(study.count(scenario, "fail") == 0);
    // A negative requirement has no pass: its runs start, and come to nothing.
    CHECK(study.count(scenario, study.table[scenario]["kind"] == "negative" ? "inconclusive" : "pass") > 0);
  }
}

void checkStructureOfTableOne(const Study& study) {
  for (const std::string scenario : {"local_monotonicity", "self_inclusion", "change_justification"}) {
    CAPTURE(scenario);
    CHECK(study.count(scenario, "matches") == kNodes);
    CHECK(study.count(scenario, "runs") == study.total("views installed"));
    CHECK(study.count(scenario, "inconclusive") == (scenario == "self_inclusion" ? 0 : kNodes));
  }
  CHECK(study.table["wrong_split"]["kind"] == "negative");
  CHECK(study.table["concurrent_merge"]["kind"] == "negative");
  CHECK(study.table["concurrent_split"]["kind"] == "positive");
}

TEST_CASE("a short case study reaches every scenario, violates none, and has the structure of Table I") {
  const Study study({"--duration", "40"});
  checkCleanAndCovered(study);
  checkStructureOfTableOne(study);
}

TEST_CASE("each defect of the membership protocol is caught by its scenario") {
  for (const DefectCatch& row : kCatches) {
    const std::string defect = row.defect;
    CAPTURE(defect);
    const Study study(
        {"--defect", defect, "--only", row.scenario, "--fail-fast", "--seed", row.seed, "--duration=120"});
    CHECK(study.result.status == 1);
    CHECK(study.count(row.scenario, "fail") > 0);
  }
}

TEST_CASE("the case study gives another range and speed to the protocol and to the scenarios alike") {
  const Study study({"--range", "150", "--speed=10", "--nodes=6", "--side=300", "--duration=30"});
  CHECK_CONTAINS(study.result.out, "safe distance 110 m");
  CHECK_MESSAGE(study.result.status == 0, study.result.out);
  CHECK(study.count("membership_agreement", "pass") > 0);
}

TEST_CASE("the membership simulator names what is wrong with its options") {
  const auto complaint = [](const std::string& option) {
    const Finished result = run({program("termos-gmp"), option});
    CHECK(result.status == 1);
    return result.err;
  };
  CHECK_CONTAINS(complaint("--defect=split-in-2"), "split-in-two");
  CHECK_CONTAINS(complaint("--speed=70"), "no distance is safe");
  CHECK_CONTAINS(complaint("--nodes=300"), "--nodes must be from 1 to 64");
}

TEST_CASE("the whole experiment violates nothing, and has the size and structure of the original" *
          doctest::test_suite("long")) {
  const Study study({});
  checkCleanAndCovered(study);
  checkStructureOfTableOne(study);
  CHECK(study.total("sends and receives") >= 500'000);
}

}  // namespace
}  // namespace termos::testing
