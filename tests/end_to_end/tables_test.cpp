// Tables, and what `on` rules write, through the commands that carry a trace.

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>

#include "support/process.h"

namespace termos::testing {
namespace {

const std::string kLoopFree = R"(
define path(a, d) = closure x from a : if x != d and has(x.route[d]) then x.route[d].next else []
scenario loop_free { roles a  config Loop { a.route[$d]  where path(a, $d) includes a }  wait 2s  assert false })";

/// From 50 s on, a, b and c pass packets for z round and round.
const std::string kRouteLoop = R"({"t":0,"event":"put","node":"a","name":"route","key":"z","fields":{"next":"b"}}
{"t":0,"event":"put","node":"a","name":"route","key":"y","fields":{"next":"y"}}
{"t":1,"event":"put","node":"b","name":"route","key":"z","fields":{"next":"c"}}
{"t":2,"event":"put","node":"far","name":"route","key":"z","fields":{"next":"z"}}
{"t":3,"event":"erase","node":"a","name":"route","key":"y"}
{"t":50,"event":"put","node":"c","name":"route","key":"z","fields":{"next":"a"}}
{"t":60,"event":"tick"}
)";

/// Node 1 beeps every 10 s up to 100 s, and once more at 101 s.
std::string beeps() {
  std::string trace;
  for (const int second : {0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 101}) {
    trace += fmt::format(R"({{"t":{},"event":"action","node":1,"name":"beep"}})", second) + '\n';
  }
  return trace;
}

struct Carrier {
  Finished termos(const Words& arguments) const { return runTermos(arguments, {}, {.folder = folder.path()}); }

  void write(std::string_view rules, std::string_view trace) const {
    folder.write("rules.termos", rules);
    folder.write("trace.jsonl", trace);
  }

  Words failsIn(const std::string& trace, Words options = {}) const {
    options.insert(options.begin(), {"replay", "rules.termos", "--trace", trace, "--verdicts", "lines"});
    CHECK(termos(options).status == 1);
    Words lines = splitLines(readFile(folder / "lines"));
    std::erase_if(lines, [](const std::string& line) { return !contains(line, R"("verdict":"fail")"); });
    return lines;
  }

  /// The cut of the first fail, which must give that line again.
  std::string cutOf(std::string_view rules, std::string_view trace, const Words& options = {}) const {
    write(rules, trace);
    Words command = {"cut", "rules.termos", "--trace", "trace.jsonl", "-o", "cut.jsonl"};
    command.insert(command.end(), options.begin(), options.end());
    const Finished cutting = termos(command);
    REQUIRE_MESSAGE(cutting.status == 0, cutting.err);
    CHECK(std::ranges::count(failsIn("cut.jsonl", options), failsIn("trace.jsonl", options).at(0)) == 1);
    return readFile(folder / "cut.jsonl");
  }

  TemporaryFolder folder;
};

TEST_CASE_FIXTURE(Carrier, "rows that are published and recorded give the trace and its verdicts back") {
  write(kLoopFree, kRouteLoop);
  const Finished live = termos({"watch", "rules.termos", "--record", "run.mcap", "--verdicts", "live", "--", program(),
                                "publish", "trace.jsonl"});
  CHECK(live.status == 1);
  const Words fails = failsIn("trace.jsonl");
  CHECK(fails.size() == 3);
  CHECK(failsIn("run.mcap") == fails);
  CHECK(readFile(folder / "live") == readFile(folder / "lines"));
  CHECK(termos({"convert", "run.mcap", "-o", "-"}).out == kRouteLoop);
  const std::string info = termos({"info", "run.mcap"}).out;
  CHECK_CONTAINS(info, "format 2");
  CHECK_CONTAINS(info, "table       route, in 6 events\n");
}

TEST_CASE_FIXTURE(Carrier, "a loop's cut opens with the rows of the nodes on it, and has no others") {
  const std::string cut = cutOf(kLoopFree, kRouteLoop);
  CHECK(query(cut, R"(select(.event == "put") | [.t, .node, .key])") == R"([50,"a","z"][50,"b","z"][50,"c","z"])");
}

TEST_CASE_FIXTURE(Carrier, "a cut keeps the events behind what rules wrote, and only as far back as that lasts") {
  const auto timesKept = [&](std::string_view write, int most) {
    const std::string rules =
        fmt::format("on n does beep {}  scenario s {{ roles a  a does beep  assert a.count <= {} }}", write, most);
    return query(cutOf(rules, beeps()), R"(select(.event == "action") | [.t])");
  };
  CHECK(timesKept("add n(count = 1) for 15s", 1) == "[90][100][101]");
  CHECK(timesKept("add n(count = 1)", 2) == "[0][10][20][30]");
}

TEST_CASE_FIXTURE(Carrier, "a cut ends where its trace does, though rules add a nanosecond to both") {
  const std::string cut = cutOf(R"(on n does beep put n(heard = true)
                                   scenario s { roles a  a does beep  assert within 20s { a does beep } })",
                                beeps(), {"--strict-end"});
  CHECK(query(cut, "[.t]") == "[0][101]");
}

TEST_CASE_FIXTURE(Carrier, "a cut keeps the row that an erase takes away") {
  const std::string cut = cutOf(R"(scenario s { roles a  u = a updates route["y"]  assert has(u.next) })", kRouteLoop);
  CHECK_CONTAINS(cut, R"({"t":3,"event":"erase","node":"a")");
}

}  // namespace
}  // namespace termos::testing
