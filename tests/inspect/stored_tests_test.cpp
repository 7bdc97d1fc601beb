#include <doctest/doctest.h>

#include "end_to_end/reply_example.h"

namespace termos::testing {
namespace {

/// Lines 1 to 6. Request 1 passes at 2, and request 2 fails at 5.
const std::string kOneLate = R"(test "one late"
  0  car links 7
  1  car -> 7 : req(seq = 1)
  2  7 sends resp(seq = 1)
  3  car -> 7 : req(seq = 2)
  9  tick
)";

struct StoredTests : ReplyExample {
  Finished test(std::string_view text, Words arguments = {}) const {
    folder.write("reply.test", text);
    arguments.insert(arguments.begin(), {"test", "reply.test"});
    return termos(arguments);
  }
};

TEST_CASE_FIXTURE(StoredTests, "a test passes when its verdicts are those expected") {
  for (const char* expected :
       {"expect fail", "expect fail reply", "expect some fail reply", "expect fail reply at 5000ms start 3",
        "expect 1 fail reply reason deadline a = car, b=\"7\" $n=2", "expect fail reply\nexpect pass reply $n=1",
        "expect fail reply\nexpect no pending\nexpect exit 1  # a comment", "--set T=6500ms\nexpect pending reply",
        "--set=T=7s\n--strict-end\nexpect fail reply reason end",
        "--set T=7s\nexpect warning \"reply: 1 run\"\nexpect no fail",
        "{\"t\":9,\"event\":\"leave\",\"node\":7}\nexpect fail reply"}) {
    const Finished done = test(kOneLate + expected);
    CHECK_MESSAGE(done.status == 0, std::string(expected), done.out, done.err);
    CHECK(done.out == "1 test in 1 file: 1 passed.\n");
  }
}

TEST_CASE_FIXTURE(StoredTests, "a test fails on any difference") {
  for (const char* expected :
       {"", "expect no fail", "expect pass reply", "expect 2 fail reply", "expect fail reply at 5.000000001",
        "expect fail reply start 1", "expect fail reply reason check", "expect fail reply a=7",
        "expect fail reply $n=1", "expect waived reply", "expect fail reply\nexpect no pass reply",
        "expect fail reply\nexpect some error", "expect fail reply\nexpect exit 0",
        "expect fail reply\nexpect warning \"never given\"", "--set T=7s\n--fail-fast\nexpect some fail"}) {
    CHECK_MESSAGE(test(kOneLate + expected).status == 1, std::string(expected));
  }
}

TEST_CASE_FIXTURE(StoredTests, "passes count only once a line expects one, and doubts always do") {
  const std::string two = kOneLate + "9 7 sends resp(seq = 2)\n--set T=7s\n";
  CHECK(test(two + "expect no fail").status == 0);
  CHECK_CONTAINS(test(two + "expect pass reply at 2").out, "+ expect pass reply at 9 start 3");
  const std::string empty = "test empty\n0 tick\nexpect no fail\n";
  CHECK_CONTAINS(test(empty).out, "+ expect doubt");
  CHECK(test(empty + "expect doubt \"no events\"").status == 0);
}

TEST_CASE_FIXTURE(StoredTests, "a waived fail is a verdict of its own, and a cut takes one that is not waived first") {
  folder.write("known.termos", "waive reply where $n = 2 \"ticket 1\"");
  const std::string waived = "scenarios reply.termos\nscenarios known.termos\n" + kOneLate;
  CHECK(test(waived + "expect waived reply at 5\nexpect exit 0").status == 0);
  CHECK_CONTAINS(test(waived + "expect fail reply").out, "+ expect waived reply at 5");
  CHECK(test(waived + "expect no fail").status == 1);

  const std::string again = R"({"t":10,"event":"send","node":"car","name":"req","fields":{"seq":3}}
{"t":10,"event":"receive","node":7,"name":"req","fields":{"seq":3}}
{"t":20,"event":"tick"})";
  const Words cut = {"cut", "reply.termos", "known.termos", "--trace", "t.jsonl", "-o", "cut.test", "--overwrite"};
  for (const auto& [trace, line] :
       {std::pair(kLate + again, "expect fail reply at 12"), {kLate, "expect waived reply at 5"}}) {
    folder.write("t.jsonl", trace);
    REQUIRE(termos(cut).status == 0);
    CHECK_CONTAINS(read("cut.test"), line);
  }
}

TEST_CASE_FIXTURE(StoredTests, "inconclusive runs can be expected") {
  folder.write("reply.termos", "scenario s { roles a  a does x  within 1s { a does y }  assert true }");
  CHECK(test("test t\n1 a does x\n1 b does x\n5 tick\nexpect 2 inconclusive s at 2 reason deadline").status == 0);
}

TEST_CASE_FIXTURE(StoredTests, "a difference shows both sides, the story, and why nothing came") {
  const std::string out = test(kOneLate + "  expect fail reply at 4\n").out;
  CHECK_CONTAINS(out, R"(FAILED reply.test:1: one late
  - expect fail reply at 4   (line 7: none came)
  + expect fail reply at 5 start 3 reason deadline a=car b=7 $n=2
)");
  CHECK_CONTAINS(out, "`assert within T` (reply.termos:6) runs out");
  const std::string misspelt = test("test t\n0 a links b\n1 a -> b : rq(seq = 1)\n9 tick\nexpect fail reply").out;
  CHECK_CONTAINS(misspelt, "warning: reply: ");
  CHECK_CONTAINS(misspelt, "reply gave no verdict");
}

TEST_CASE_FIXTURE(StoredTests, "--accept rewrites only the lines that differ, and keeps the line ends") {
  const auto crlf = [](const std::string& text) {
    std::string out = "\xef\xbb\xbf";
    for (const char c : text) out += c == '\n' ? "\r\n" : std::string(1, c);
    return out;
  };
  const std::string next = "\n# The next one.\ntest other\n  0 a links b\n";
  const std::string before =
      kOneLate + "  expect   no pending\n  expect fail reply at 4 # why\n  expect 3 pass reply\n";
  const std::string after = kOneLate + "  expect   no pending\n  # why\n  expect pass reply\n" +
                            "  expect fail reply at 5 start 3 reason deadline a=car b=7 $n=2\n";
  CHECK(test(crlf(before + next)).status == 1);
  CHECK(read("reply.test") == crlf(before + next));
  CHECK_CONTAINS(test(crlf(before + next), {"--accept"}).out, "0 passed, 2 rewritten");
  CHECK(read("reply.test") == crlf(after + next + "  expect no fail\n"));
  CHECK(termos({"test", "."}).status == 0);

  for (const char* wrong : {"", "expect no fail", "expect exit 0", "expect pass reply at 7\nexpect no pass"}) {
    CHECK(test(kOneLate + wrong, {"--accept"}).status == 0);
    CHECK_MESSAGE(termos({"test", "reply.termos"}).status == 0, read("reply.test"));
  }
}

TEST_CASE_FIXTURE(StoredTests, "--accept shows what it writes, and the warnings if no verdict came") {
  const std::string out = test("test t\n0 a links b\n1 a -> b : rq(seq = 1)\n9 tick\n", {"--accept"}).out;
  CHECK_CONTAINS(out, "+ expect no fail");
  CHECK_CONTAINS(out, "warning: reply: ");
  CHECK_CONTAINS(test(kOneLate + "expect 3 fail reply", {"--accept"}).out, "+ expect fail reply\n");
}

TEST_CASE_FIXTURE(StoredTests, "one verdict does not pass for two") {
  for (const char* lines : {"expect fail reply a=car b=7\nexpect fail reply b=7 a=car",
                            "expect fail reply at 5\nexpect some fail reply a=car"}) {
    const Finished done = test(kOneLate + lines);
    CHECK(done.status == 1);
    CHECK_CONTAINS(done.out, "(line 8: only what line 7 expects came)");
    CHECK(test(kOneLate + lines, {"--accept"}).status == 0);
    CHECK(termos({"test", "reply.test"}).status == 0);
  }
  CHECK(test(kOneLate + "--set T=500ms\nexpect 2 fail reply\nexpect fail reply $n=2").status == 0);
}

TEST_CASE_FIXTURE(StoredTests, "--only and --skip choose the scenarios that count within a test") {
  folder.write("reply.termos", std::string(kReplyScenario) + "scenario two { roles a  a does x  assert false }");
  const std::string bothFail = kOneLate + "9 a does x\n";
  CHECK(test(bothFail + "expect fail reply", {"--only", "two"}).status == 1);
  CHECK(test(bothFail + "expect fail reply\nexpect pass two", {"--only", "two"}).status == 1);
  CHECK(test(bothFail + "expect fail two", {"--skip", "two"}).status == 1);
  for (const char* lines :
       {"expect fail reply", "expect fail reply\nexpect pass two", "expect 2 fail\nexpect fail reply",
        "--set T=7s\nexpect no fail\nexpect exit 0", "--set T=7s\nexpect fail\nexpect exit 1"}) {
    const Finished done = test(bothFail + lines, {"--skip", "two"});
    CHECK_MESSAGE(done.status == 0, std::string(lines), done.out, done.err);
  }
  CHECK(test(bothFail + "expect pass two\n", {"--skip", "two", "--accept"}).status == 0);
  CHECK_CONTAINS(read("reply.test"), "expect pass two\nexpect fail reply at 5");
}

TEST_CASE_FIXTURE(StoredTests, "fixtures merge by time, and paths start from the test's folder") {
  folder.write("tests/answered.jsonl", kAnswered);
  folder.write("tests/a.test", R"(scenarios ../reply.termos
fixture ends
  0 car links 7
  9 tick
test "own events come between"
  1 car -> 7: req(seq = 1)
  given ends
  expect fail reply at 3
test "a trace, and more"
  --trace answered.jsonl
  3 car -> 7 : req(seq = 2)
  9 tick
  expect pass reply at 2
  expect fail reply at 5
)");
  const Finished done = termos({"test", "tests"});
  CHECK_MESSAGE(done.out == "2 tests in 1 file: 2 passed.\n", done.err);
}

TEST_CASE_FIXTURE(StoredTests, "a test that cannot be run is named with its line, and --accept leaves it") {
  for (const auto& [line, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"expect no fail repyl", "there is no scenario 'repyl'; did you mean reply?"},
           {"expect no fail reply c=1", "reply has no 'c'; it has a, b, $n"},
           {"expect failure", "expected pass, fail, waived"},
           {"expect fail reply 5", "expected `at TIME`"},
           {"8 a does x", "time goes back, from 9 to 8"},
           {"9,5 a does x", "a time has a decimal point"},
           {"9 a send x", "expected sends, receives"},
           {"9 a does x(n = 1", "expected `,` or `)`"},
           {"9 a does x(n = “one”)", "expected straight double quotes"},
           {"9 a does x(n = \"one)", "a text is not closed"},
           {"9 a -> any : x", "an event names its node"},
           {"9 a links a", "\"peer\" must be another node"},
           {"given nothing", "there is no fixture \"nothing\""},
           {"--sett T=1s", "a test has no flag --sett; did you mean --set?"},
           {"--set T=1s --strict-end", "write each flag on a line of its own"},
           {"test \"one late\"", "the title \"one late\" is taken"}}) {
    const Finished done = test(kOneLate + line, {"--accept"});
    CHECK(done.status == 2);
    CHECK_CONTAINS(done.err, "reply.test:7: " + cause);
    CHECK(read("reply.test") == kOneLate + line);
  }
  CHECK_CONTAINS(test(kOneLate + "expect fail\nexpect fail").err, "write one line, `expect 2 fail`");
  CHECK_CONTAINS(test("# nothing\n").err, "there is no test in it");
  CHECK_CONTAINS(test("test t\nexpect no fail").err, "the test has no events");
}

TEST_CASE_FIXTURE(StoredTests, "JUnit has a case for each test, and the worst result decides the exit status") {
  folder.write("reply.test", kOneLate + "expect no fail\ntest \"<good>\"\n0 a links b\nexpect no fail\n");
  folder.write("broken.test", "nonsense");
  const Finished done = termos({"test", ".", "--junit", "-"});
  CHECK(done.status == 2);
  CHECK(done.out.starts_with("<?xml"));
  CHECK_CONTAINS(done.out, R"(<testsuites name="termos test" tests="3" failures="1" errors="1">)");
  CHECK_CONTAINS(done.out, R"(name="&lt;good>" file="./reply.test" line="8" />)");
  CHECK(termos({"test", "reply.test", "--junit", "reply.termos"}).status == 2);
  CHECK(read("reply.termos") == kReplyScenario);
}

TEST_CASE_FIXTURE(StoredTests, "tests are chosen by title and by scenario, and untested scenarios are named") {
  folder.write("other.termos", "scenario other { roles a  a does x  assert true }");
  folder.write("reply.test", kOneLate + "expect pass reply\n");
  CHECK_CONTAINS(termos({"test", ".", "--require-coverage"}).err, "other: no test expects a verdict of it");
  folder.write("other.test", "test good\n1 a does x\nexpect pass other");
  CHECK(termos({"test", "."}).status == 1);
  for (const Words& choice : {Words{"--skip", "re*"}, {"--only", "oth?r"}, {"--titled", "g*"}}) {
    CHECK(termos({"test", ".", choice[0], choice[1]}).out == "1 test in 1 file: 1 passed.\n");
    CHECK(termos({"test", ".", choice[0], "nothing"}).status == 2);
  }
}

}  // namespace
}  // namespace termos::testing
