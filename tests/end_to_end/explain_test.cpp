// `termos explain`, as a user runs it. tests/reference/funnel_test.cpp checks its counts on random cases.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "support/process.h"

namespace termos::testing {
namespace {

Finished explainText(const std::string& rule, const std::string& trace, const Words& flags = {}) {
  const TemporaryFolder folder;
  Words words = {"explain", folder.write("rule.termos", rule), "--trace", "-"};
  words.insert(words.end(), flags.begin(), flags.end());
  return runTermos(words, trace);
}

std::string explainJson(const std::string& rule, const std::string& trace, const std::string& filter) {
  const Finished finished = explainText(rule, trace, {"--json"});
  CHECK_MESSAGE(finished.status != 2, finished.err);
  return query(finished.out, filter);
}

std::string actionLine(double time, const std::string& node, const std::string& name, const std::string& fields = "") {
  return fmt::format(R"({{"t":{},"event":"action","node":"{}","name":"{}","fields":{{{}}}}})"
                     "\n",
                     time, node, name, fields);
}

std::string positionLine(int time, const std::string& node, int x, const std::string& attributes = "") {
  return fmt::format(R"({{"t":{},"event":"position","node":"{}","x":{},"y":0,"attrs":{{{}}}}})"
                     "\n",
                     time, node, x, attributes);
}

std::vector<std::string> blocksOf(const std::string& page, const std::string& language) {
  std::vector<std::string> blocks;
  bool inside = false;
  for (const std::string& line : splitLines(page)) {
    if (line.starts_with("```")) {
      inside = line == "```" + language;
      if (inside) blocks.emplace_back();
    } else if (inside) {
      blocks.back() += line + "\n";
    }
  }
  return blocks;
}

TEST_CASE("explain prints what the guide on debugging a rule shows") {
  const std::string page = readFile(sourcePath("docs/debugging.md"));
  std::string rule = blocksOf(page, "termos").at(0);
  const std::string trace = blocksOf(page, "jsonl").at(0);
  const std::vector<std::string> shown = blocksOf(page, "text");
  for (const int status : {0, 1}) {
    const Finished finished = explainText(rule, trace);
    CHECK(finished.status == status);
    const std::vector<std::string> printed = splitLines(finished.out);
    auto next = printed.begin();
    for (const std::string& line : splitLines(shown.at(status))) {
      if (contains(line, "…") || contains(line, "cost when")) continue;
      next = std::find(next, printed.end(), line);
      REQUIRE_MESSAGE(next != printed.end(), line, " in ", finished.out);
    }
    if (status == 0) rule.replace(rule.find("rsu"), 3, "RSU");
  }
}

TEST_CASE("constraints are counted in the order of the text and each has its nearest miss") {
  const std::string trace = positionLine(0, "p", 0, R"("speed":28)") + positionLine(0, "q", 10, R"("speed":5)") +
                            positionLine(0, "r", 500, R"("speed":40)");
  const auto funnel = [&](const std::string& condition) {
    return explainJson("scenario s { roles a, b  config C { where " + condition + " }  assert false }", trace,
                       ".configs[0].tests[] | [.text, .tried, .refused, .near_miss.why]");
  };
  CHECK(funnel("a.speed > 30 and distance(a, b) < 50") ==
        R"x(["where a.speed > 30",3,2,"a.speed is 28"]["and distance(a, b) < 50",2,2,"distance(a, b) is 490"])x");
  CHECK(funnel("distance(a, b) < 50 and a.speed > 30") ==
        R"x(["where distance(a, b) < 50",6,4,"distance(a, b) is 490"]["and a.speed > 30",2,2,"a.speed is 28"])x");
  CHECK(funnel("a.sped > 30 and b.speed > 1") ==
        R"(["where a.sped > 30",3,3,"node p has no attribute 'sped'"]["and b.speed > 1",0,0,null])");
}

TEST_CASE("a later configuration is tried when the one before it stops holding") {
  const std::string rule = R"(link near <= 10  link radio <= 100
    scenario s { roles a, b  config Far { a(car = true)  a -/- b }  config Near { a -- b : near }  change Near  assert true })";
  const std::string trace = positionLine(0, "c", 0, R"("car":true)") + positionLine(0, "s", 300) +
                            positionLine(1, "c", 250) + positionLine(2, "c", 295);
  CHECK(explainJson(rule, trace, ".configs[1] | [.held, (.tests[1] | .tried, .refused, .near_miss)]") ==
        R"([0,1,1,{"t":1,"what":"a = c, b = s","why":"their link is `radio`, at 50 m"}])");
  CHECK_CONTAINS(explainText(rule, trace).out, "1 tried, 1 refused, 0 passed  <-- nothing gets past this");
}

TEST_CASE("rows and what `on` rules write are tried too") {
  const std::string rule = R"(on n does learn(dst = $d, hops = $h) put n.route[$d](metric = $h)
    scenario s { roles a  config C { a.route[$d](metric = 16) }  assert false })";
  const std::string trace =
      actionLine(1, "p", "learn", R"("dst":7,"hops":3)") + actionLine(2, "p", "learn", R"("dst":8,"hops":15)");
  CHECK(explainJson(rule, trace, ".configs[0].tests[] | [.text, .tried, .refused, .near_miss.what, .near_miss.why]") ==
        R"x(["a.route[$d]",3,1,"a = p","the table has no row"])x"
        R"x(["a.route[$d](metric = 16)",3,3,"a = p, $d = 8","metric is 15, not 16"])x");
}

TEST_CASE("an event counts once at the furthest test that it reached with any run") {
  const std::string rule = R"(scenario s { roles n  once per $k
    n does ask(k = $k)  assert within 5s { m = n does answer(k = $k, ok = true) where m.age < 3 } })";
  const std::string trace = actionLine(0, "p", "ask", R"("k":1)") + actionLine(0, "p", "ask", R"("k":2)") +
                            actionLine(0, "p", "ask", R"("k":2)") + actionLine(0, "p", "ask") +
                            actionLine(1, "q", "answer", R"("k":1)") + actionLine(1, "p", "answer", R"("k":9)") +
                            actionLine(1, "p", "answer", R"("k":1,"ok":false)") +
                            actionLine(1, "p", "answer", R"("k":1,"ok":true,"age":4)") +
                            actionLine(2, "p", "answer", R"("k":2,"ok":true,"age":1)") + actionLine(9, "p", "idle");
  CHECK(explainJson(rule, trace, ".steps[].events[] | [.seen, (.tests | map(.refused)), .fitted, .held_back]") ==
        "[4,[0,1],3,1][5,[1,1,1,1],1,0]");
  CHECK(explainJson(rule, trace, "[.steps[].events[].tests[].near_miss.why | values]") ==
        R"(["k is missing","","k is 9, not 2","ok is false, not true","m.age is 4"])");
  CHECK(explainJson(rule, trace, ".steps[] | [.runs, (.ends[] | .verdict, .reason, .runs)]") ==
        R"([2][2,"pass","done",1][1,"fail","deadline",1])");
}

TEST_CASE("runs that end before all their roles have nodes are shown, if nodes could have had them") {
  const std::string rule = R"(scenario s { roles a, b  config C { b(server = true) }
    m = a does ask(k = $k)  check true  within 2s { b does answer(k = $k) }  assert true })";
  const std::string asks = actionLine(1, "p", "ask", R"("k":1)") + actionLine(1, "p", "ask", R"("k":2)") +
                           actionLine(2, "s", "answer", R"("k":1)") + actionLine(9, "p", "idle");
  const std::string ends = "[.steps[0].events[0].fitted, (.steps[].ends[] | [.verdict, .reason, .runs, .unbound])]";
  CHECK(explainJson(rule,
                    positionLine(0, "s", 0, R"("server":true)") + positionLine(0, "t", 0, R"("server":true)") + asks,
                    ends) == R"([2,[null,"deadline",1,["b"]],["pass","done",1,null]])");
  CHECK(explainJson(rule, asks, ends) == "[0]");
}

TEST_CASE("a large network is sampled and says so unless --exhaustive is given") {
  std::string trace;
  for (int node = 0; node < 800; ++node) trace += positionLine(0, std::to_string(node), 1000 * node);
  const std::string rule = "link radio <= 1  scenario s { roles a, b  config C { a -- b }  assert false }";
  const Finished sampled = explainText(rule, trace);
  CHECK_CONTAINS(sampled.out, "a sample: tried at 1 of 1 change of the network, on some of the nodes");
  CHECK_CONTAINS(sampled.out, "nothing in the sample gets past this");
  CHECK(query(explainText(rule, trace, {"--json", "--exhaustive"}).out,
              "[.network.sampled, .configs[0].tests[0].refused]") == "[false,639200]");
}

TEST_CASE("the cost is that of each scenario alone") {
  std::string trace;
  for (int i = 0; i < 10000; ++i) trace += actionLine(i, "p", "ask", fmt::format(R"("k":{})", i));
  CHECK(explainJson("scenario holds { roles n  n does ask(k = $k)  assert { n does answer(k = $k) } }"
                    "scenario idle { roles n  n does other  assert true }",
                    trace, ".cost | [.bytes > 1000000, .seconds > 0]") == "[true,true][false,true]");
}

TEST_CASE("explain keeps a trace's control characters off the terminal and doubts an empty trace") {
  const std::string rule = "scenario s { roles n  n does x(f = 1)  assert true }";
  const Finished finished = explainText(rule, actionLine(0, "\\u001b[2J", "x", R"("f":"\u0007")"));
  CHECK_CONTAINS(finished.out, "\\u001b[2J does x");
  CHECK(finished.out.find_first_of("\x1b\x07") == std::string::npos);
  CHECK(explainText(rule, "").status == 3);
}

TEST_CASE("Ctrl-C ends an exhaustive search with a doubt") {
  const TemporaryFolder folder;
  std::string trace;
  for (int node = 0; node < 1000; ++node) trace += positionLine(0, std::to_string(node), node);
  // The engine finds the last constraint false for each node at once. In the order of the text it comes far too late.
  const std::string rule =
      "scenario s { roles a, b, c, d  config C { a -/- b  c -/- d  a(f = 1) }  a does x  assert true }";
  Process explaining({program(), "explain", folder.write("rule.termos", rule), "--trace",
                      folder.write("trace.jsonl", trace), "--exhaustive"});
  explaining.await([&] { return contains(readFile(fmt::format("/proc/{}/status", explaining.id())), "Threads:\t3"); },
                   "its run");
  explaining.signal(SIGINT);
  const Finished finished = explaining.wait();
  CHECK(finished.status == 3);
  CHECK_CONTAINS(finished.err, "doubt: the run was interrupted");
}

}  // namespace
}  // namespace termos::testing
