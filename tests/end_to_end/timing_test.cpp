// How close the passing runs came, and what the lines of passing and inconclusive runs say.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "support/process.h"

namespace termos::testing {
namespace {

/// Node n<i> asks at t = 10 i, is ready a second later, and answers after the i-th delay more.
Finished replayAnswers(const std::string& assertion, const std::vector<std::string>& delays, const Words& flags) {
  const TemporaryFolder folder;
  std::string trace;
  for (std::size_t i = 1; i <= delays.size(); ++i) {
    for (const auto& [time, name] :
         {std::pair<std::string, const char*>("0", "ask"), {"1", "ready"}, {delays[i - 1], "answer"}}) {
      trace += fmt::format(R"({{"t":{0}{1},"event":"action","node":"n{0}","name":"{2}","fields":{{"k":{0}}}}})"
                           "\n",
                           i, time, name);
    }
  }
  Words words = {
      "replay",
      folder.write("rule.termos",
                   "scenario s { roles n\n n does ask(k = $k)\n within 1.5s { n does ready }\n" + assertion + " }"),
      "--trace", folder.write("trace.jsonl", trace)};
  words.insert(words.end(), flags.begin(), flags.end());
  return runTermos(words);
}

std::string timingOf(const std::string& assertion, const std::vector<std::string>& answers, const std::string& filter) {
  return query(replayAnswers(assertion, answers, {"--summary", "-"}).out, ".scenarios.s.timing | " + filter);
}

TEST_CASE("the summary gives the time in the assert and the run with the least slack") {
  const std::vector<std::string> answers = {"1.25", "2.9", "1.5", "7"};
  const std::string assertion = "assert within 2s { n does answer }";
  CHECK(
      timingOf(assertion, answers, "del(.slack.histogram)") ==
      R"({"passes":3,"median":0.5,"p99":1.9,"max":1.9,"slack":{"least":0.1,"start":20,"t":22.9,"roles":{"n":"n2"}}})");
  CHECK(timingOf(assertion, answers, ".slack.histogram | [length, map(select(.count > 0) | [.from, .to, .count])]") ==
        "[18,[[0.1,0.2,1],[1.5,1.6,1],[1.7,1.8,1]]]");
}

TEST_CASE("only deadlines inside the assert give slack and the tightest counts") {
  CHECK(timingOf("assert { n does answer }", {"3"}, ".") == R"({"passes":1,"median":2,"p99":2,"max":2})");
  CHECK(timingOf("assert within 9s { within 3s { n does answer }  wait 0s }", {"3"}, ".slack.least") == "1");
  CHECK(timingOf("assert within 2s { n does answer }", {"3"}, ".slack.least") == "0");
  CHECK(timingOf("assert within 1s { n does answer }", {"3"}, ".") == "null");
}

TEST_CASE("the ranks of many passes are times that runs took and at most 1% too long") {
  std::vector<std::string> answers;
  for (int i = 1; i <= 999; ++i) answers.push_back(fmt::format("1.{:03}", i * 7 % 1000));
  CHECK(timingOf("assert within 1s { n does answer }", answers,
                 "[.median >= 0.5, .median <= 0.505, .p99 >= 0.99, .p99 <= 0.999, .max, .slack.least, "
                 "(.slack.histogram | map(.count) | add)]") == "[true,true,true,true,0.999,0.001,999]");
}

TEST_CASE("a pass line has its variables and the start of its assert only on request") {
  const std::string assertion = "assert within 2s { n does answer }";
  const std::string line = R"({"scenario":"s","verdict":"pass","reason":"done","start":10,"t":12,"roles":{"n":"n1"})";
  CHECK(replayAnswers(assertion, {"2"}, {"--verdicts", "-"}).out == line + "}\n");
  CHECK(replayAnswers(assertion, {"2"}, {"--verdicts", "-", "--pass-details"}).out ==
        line + R"(,"assert_start":11,"values":{"k":1}})"
               "\n");
}

TEST_CASE("an inconclusive line says what was awaited and what ended the wait") {
  const auto lineOf = [](const std::string& steps) {
    return query(replayAnswers(steps + " assert true", {"5"}, {"--verdicts", "-", "--all"}).out,
                 "[.reason, .awaited, .cause]");
  };
  CHECK(lineOf("within 1s {\n n does answer }") ==
        R"(["deadline",[{"line":5,"text":"n does answer"}],{"line":4,"text":"within 1s"}])");
  CHECK(lineOf("n does other") == R"(["end",[{"line":4,"text":"n does other"}],null])");
  CHECK(lineOf("check $k > 1") == R"(["check",[],{"line":4,"text":"check $k > 1"}])");
}

}  // namespace
}  // namespace termos::testing
