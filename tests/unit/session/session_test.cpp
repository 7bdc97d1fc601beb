// A whole check with no command line and no terminal.

#include "session/session.h"

#include <doctest/doctest.h>

#include "report/wording.h"
#include "session/engine_minder.h"
#include "session/trace_set.h"
#include "support/files.h"

namespace termos::testing {
namespace {

template <typename Kind>
const Kind* findingIn(const Remark& remark) {
  return std::get_if<Kind>(&std::get<ScenarioRemark>(remark).finding);
}

struct SessionTest {
  Summary check(
      const std::string& trace, const Interrupted& interrupted = [] { return false; }) {
    const SourceFile rule{"rule", "scenario reply { roles a  a does ask(n = $n)  assert within 2s { a does answer } }"};
    session.emplace(options, loadScenarioSet({rule}, {}, {}, [](const Diagnostic&) {}));
    return session->run(*openTraces({.paths = {trace}}, session->symbols()), interrupted);
  }

  TemporaryFolder folder;
  std::string asked = folder.write("asked", R"({"t":1,"event":"action","node":"a","name":"ask","fields":{"m":1}})");
  SessionOptions options;
  std::optional<Session> session;
};

TEST_CASE_FIXTURE(SessionTest, "doubts and warnings are values that hold their facts") {
  options.requireCoverage = true;
  const Summary summary = check(asked);
  CHECK(summary.status() == ExitStatus::Untrusted);
  REQUIRE(summary.doubts.size() == 2);
  const auto* unseen = findingIn<remark::UnseenDatum>(summary.doubts[0]);
  REQUIRE(unseen != nullptr);
  CHECK(unseen->datum.name == "n");
  CHECK(unseen->shown == std::vector<std::string>{"m"});
  CHECK(findingIn<remark::CoverageGap>(summary.doubts[1]) != nullptr);
  CHECK(findingIn<remark::UnseenMessage>(summary.warnings.at(0)) != nullptr);
}

TEST_CASE_FIXTURE(SessionTest, "its caller can interrupt it") {
  options.outputs.summary = folder / "summary";
  const Summary summary = check(asked, [] { return true; });
  CHECK(summary.ending.cutOff);
  CHECK(summary.ending.hasDoubt<remark::RunInterrupted>());
  CHECK_CONTAINS(readFile(folder / "summary"), R"("doubt_kinds":["interrupted","no_events"])");
}

TEST_CASE("a slow run is laid to one scenario, or to those that share a shard, or to nobody") {
  const std::vector<std::size_t> leaders = {0, 1, 1};
  const auto named = [&](std::vector<double> seconds, double total, std::uint64_t events = 1000) {
    return findSlowness(seconds, total, events, leaders).value_or(Slowness()).scenarios;
  };
  using Scenarios = std::vector<std::size_t>;
  CHECK(named({1, 0, 6, 0, 2, 0}, 10) == Scenarios{2});
  CHECK(named({3, 0, 0, 3, 0, 0}, 10) == Scenarios{0});
  CHECK(named({1, 1, 1, 0, 4, 0}, 10) == Scenarios{1, 2});
  CHECK(named({4, 2, 2, 0, 0, 0}, 10).empty());
  CHECK(named({0.5, 0, 0, 0, 0, 0}, 0.6).empty());
  CHECK(named({9, 0, 0, 0, 0, 0}, 10, 100'000'000).empty());
}

TEST_CASE_FIXTURE(SessionTest, "a recording that holds a doubt only as a sentence keeps it") {
  const Summary summary = check(sourcePath("tests/campaign/format1/runs/behaviour=crash,seed=1/run.mcap"));
  CHECK(summary.status() == ExitStatus::Untrusted);
  CHECK(worded(summary.doubts) == std::vector<remark::Worded>{{"the command exited with status 1", "unknown"}});
}

}  // namespace
}  // namespace termos::testing
