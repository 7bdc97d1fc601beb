// What `tolerate` does to everything that tells of a run.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "support/process.h"

namespace termos::testing {
namespace {

struct Flows {
  /// Ten packets go to each of the nodes d0, d1, …, and this many of them are lost.
  Finished replay(const std::string& tolerance, const std::vector<int>& losses, const Words& flags = {}) const {
    folder.write("rule.termos", "scenario delivered { roles s, d  tolerate " + tolerance + R"(
      s does offer(dst = d, uid = $u, class = $c)  assert within 1s { d does deliver(uid = $u) } })");
    std::string trace;
    const auto add = [&](int time, const std::string& node, const char* name, const std::string& destination) {
      trace += fmt::format(
          R"({{"t":{0},"event":"action","node":"{1}","name":"{2}","fields":{{"dst":"{3}","uid":{0},"class":7}}}})"
          "\n",
          time, node, name, destination);
    };
    for (int time = 0; time < 10; ++time) {
      for (std::size_t flow = 0; flow < losses.size(); ++flow) {
        const std::string destination = fmt::format("d{}", flow);
        add(time, "s", "offer", destination);
        add(time, destination, time < losses[flow] ? "idle" : "deliver", destination);
      }
    }
    folder.write("trace.jsonl", trace + R"({"t":20,"event":"tick"})");
    Words words = {"replay",    "rule.termos",  "--trace", "trace.jsonl",
                   "--summary", "summary.json", "--junit", "junit.xml"};
    words.insert(words.end(), flags.begin(), flags.end());
    return runTermos(words, {}, {.folder = folder.path()});
  }

  std::string row(const std::string& filter) const {
    return query(readFile(folder / "summary.json"), ".scenarios.delivered | " + filter);
  }
  std::string junit() const { return readFile(folder / "junit.xml"); }

  TemporaryFolder folder;
};

TEST_CASE_FIXTURE(Flows, "fails up to the tolerated share raise no alert and violate nothing") {
  const Finished finished = replay("0.3", {6, 0}, {"--fail-fast", "--verdicts", "verdicts.jsonl"});
  CHECK_MESSAGE(finished.status == 0, finished.err);
  CHECK_FALSE(contains(finished.out, "FAIL"));
  CHECK_CONTAINS(finished.out, "delivered: 6 of 20 failed (30%), within the tolerated 30%\n");
  CHECK_CONTAINS(finished.out, "No violation in 41 events, up to t=20 (6 fails tolerated).");
  CHECK(row("[.fail, .violated, .tolerate, .tolerated]") == "[6,false,0.3,6]");
  CHECK_CONTAINS(junit(), R"(failures="0" errors="0")");
  CHECK(splitLines(readFile(folder / "verdicts.jsonl")).size() == 20);

  CHECK(replay("0.3", {6, 1}).status == 1);
  CHECK_CONTAINS(junit(), "<failure message=\"7 of 20 failed (35%), more than the tolerated 30%\">");
}

TEST_CASE_FIXTURE(Flows, "one group over its share violates the scenario and the worst groups come first") {
  const Finished finished = replay("0.3 per d, $c", {1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 4});
  CHECK(finished.status == 1);
  CHECK_CONTAINS(finished.out, R"(delivered is violated: more than the tolerated 30% failed in 1 of 12 groups
  d = d11, $c = 7  4 of 10 failed  40%  too many
  d = d10, $c = 7  3 of 10 failed  30%
  d = d0, $c = 7   1 of 10 failed  10%
)");
  CHECK_CONTAINS(finished.out, "  and 2 more groups");
  CHECK_CONTAINS(finished.out, "4 violations in 241 events, up to t=20 (4 more fails tolerated).");
  CHECK(row("[.violated, .tolerated, (.shares | length)]") == "[true,4,12]");
  CHECK(row(".shares[] | select(.violated)") == R"({"group":{"d":"d11","$c":7},"pass":6,"fail":4,"violated":true})");
  CHECK_CONTAINS(junit(), "d = d11, $c = 7  4 of 10 failed");
}

TEST_CASE_FIXTURE(Flows, "a recording keeps the status that the shares gave") {
  replay("0.3", {3});
  const auto termos = [&](const Words& words) { return runTermos(words, {}, {.folder = folder.path()}); };
  CHECK(termos({"watch", "rule.termos", "--record", "run.mcap", "--", program(), "publish", "trace.jsonl"}).status ==
        0);
  CHECK_CONTAINS(termos({"info", "run.mcap"}).out, "exit status 0");
  CHECK_CONTAINS(termos({"replay", "--trace", "run.mcap"}).out, "(3 fails tolerated)");
}

}  // namespace
}  // namespace termos::testing
