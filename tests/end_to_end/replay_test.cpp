#include <doctest/doctest.h>

#include <csignal>

#include "reply_example.h"

namespace termos::testing {
namespace {

TEST_CASE_FIXTURE(ReplyExample, "replay writes verdicts with witnesses and a summary") {
  const Finished done = replay(kLate, {"--verdicts", "-", "--summary", "summary.json"});
  CHECK(done.status == 1);
  const Words lines = splitLines(done.out);
  REQUIRE(lines.size() == 2);
  CHECK(lines[0] ==
        R"({"scenario":"reply","verdict":"pass","reason":"done","start":1,"t":2,"roles":{"a":"car","b":"7"}})");
  CHECK_CONTAINS(lines[1], R"("verdict":"fail","reason":"deadline","start":3,"t":5,"roles":{"a":"car","b":"7"},)"
                           R"("witness":{"windows":[{"config":"Linked","from":0,"to":null}],"values":{"n":2})");
  CHECK_CONTAINS(lines[1], R"("event":{"t":3,"event":"send","node":"car","name":"req","fields":{"seq":2}})");
  CHECK_CONTAINS(lines[1], R"x("awaited":[{"line":6,"text":"b -> any : resp(seq = $n)"}])x");
  CHECK_CONTAINS(read("summary.json"), R"("reply":{"kind":"positive","matches":2,"runs":2,"pass":1,"fail":1,)"
                                       R"("inconclusive":0,"pending":0,"error":0,)");
  CHECK_CONTAINS(done.err, "FAIL #1 reply at t=5 (deadline): a = car, b = 7");
}

TEST_CASE_FIXTURE(ReplyExample, "a clean replay exits with 0 and --quiet prints nothing") {
  CHECK_CONTAINS(replay(kAnswered).out, "No violation in 4 events, up to t=2.");
  const Finished quiet = replay(kAnswered, {"--quiet"});
  CHECK(quiet.status == 0);
  CHECK(quiet.out + quiet.err == "");
  CHECK(replay(kLate, {"--quiet"}).status == 1);
}

TEST_CASE_FIXTURE(ReplyExample, "--strict-end fails a pending run") {
  const Finished lenient = replay(kPending, {"--verdicts", "-"});
  CHECK(lenient.status == 0);
  CHECK_CONTAINS(lenient.out, R"("verdict":"pending","reason":"end")");
  const Finished strict = replay(kPending, {"--verdicts", "-", "--strict-end"});
  CHECK(strict.status == 1);
  CHECK_CONTAINS(strict.out, R"("verdict":"fail","reason":"end")");
}

TEST_CASE_FIXTURE(ReplyExample, "--all adds the inconclusive runs") {
  const std::string unheard = kAnswered + R"({"t":3,"event":"send","node":"car","name":"req","fields":{"seq":2}})";
  CHECK(!contains(replay(unheard, {"--verdicts", "-"}).out, "inconclusive"));
  CHECK_CONTAINS(replay(unheard, {"--verdicts", "-", "--all"}).out, R"("verdict":"inconclusive","reason":"end")");
}

TEST_CASE_FIXTURE(ReplyExample, "--set and --fail-fast") {
  const Finished all = replay(kLate, {"--set", "T=500ms", "--verdicts", "-"});
  CHECK(splitLines(all.out).size() == 2);
  CHECK_CONTAINS(all.out, R"("reason":"deadline","start":1,"t":1.5)");
  const Finished first = replay(kLate, {"--set", "T=500ms", "--verdicts", "-", "--fail-fast"});
  CHECK(first.status == 1);
  CHECK(first.out == splitLines(all.out).at(0) + "\n");
}

TEST_CASE_FIXTURE(ReplyExample, "an input without events is never clean") {
  for (const char* trace : {"", "\n\n", R"({"t":5,"event":"tick"})"}) {
    const Finished done = replay(trace, {"--quiet", "--junit", "-"});
    CHECK(done.status == 3);
    CHECK_CONTAINS(done.err, "the input had no events");
    CHECK_CONTAINS(done.out, R"(<error message="the input had no events">)");
  }
}

TEST_CASE_FIXTURE(ReplyExample, "misspelt names are warned of and --require-coverage doubts the run") {
  folder.write("reply.termos",
               "scenario typo { roles a, b  config C { a -- b }  a -> any : req(sec = 1)\n"
               "assert { b -> any : rsep } }");
  const Finished done = replay(kAnswered, {"--summary", "-"});
  CHECK(done.status == 0);
  for (const std::string& text : {done.out, done.err}) {
    CHECK_CONTAINS(text, "typo: the input never showed a field `sec` of `req`; did you mean `seq`?");
    CHECK_CONTAINS(text, "typo: the input never showed a message `rsep`; did you mean `resp`?");
    CHECK_CONTAINS(text, "had 2 matches but never started a run");
  }
  CHECK(replay(kAnswered, {"--require-coverage"}).status == 3);
  CHECK_CONTAINS(replay(R"({"t":0,"event":"node","node":1})").err, "never matched");
}

TEST_CASE_FIXTURE(ReplyExample, "--require-coverage is met by a tested requirement and a covered purpose") {
  folder.write("more.termos",
               "scenario asked { roles a  a -> any : req  assert true }\n"
               "scenario thanked { roles a  a -> any : thanks  assert true }");
  CHECK(replay(kAnswered, {"more.termos", "--require-coverage"}).status == 3);
  CHECK(replay(kAnswered, {"more.termos", "--require-coverage", "--only", "reply", "--only", "asked"}).status == 0);
  CHECK(replay(kLate, {"more.termos", "--require-coverage"}).status == 1);
}

TEST_CASE_FIXTURE(ReplyExample, "a scenario that outgrows a limit is named and doubted") {
  const std::string burst = kAnswered + R"({"t":3,"event":"send","node":"car","name":"req","fields":{"seq":2}}
{"t":3,"event":"send","node":"car","name":"req","fields":{"seq":3}}
{"t":3,"event":"send","node":"car","name":"req","fields":{"seq":4}})";
  const Finished done = replay(burst, {"--max-runs", "2"});
  CHECK(done.status == 3);
  CHECK_CONTAINS(done.err, "doubt: reply: ");
  CHECK_CONTAINS(done.err, "--max-runs");
}

TEST_CASE_FIXTURE(ReplyExample, "a bad line outranks the violation before it and keeps its verdict") {
  const Finished done = replay(kLate + "oops\n", {"--verdicts", "-", "--summary", "summary.json"});
  CHECK(done.status == 2);
  CHECK_CONTAINS(done.err, "trace.jsonl:8: expected an event");
  CHECK_CONTAINS(done.out, R"("verdict":"fail")");
  CHECK_CONTAINS(read("summary.json"), R"("exit":2)");
  CHECK(!contains(replay(kPending + "oops\n", {"--verdicts", "-", "--strict-end"}).out, "fail"));
}

TEST_CASE_FIXTURE(ReplyExample, "an alert comes while standard input is open and Ctrl-C leaves a summary") {
  Process monitor({program(), "replay", "reply.termos", "--trace", "-", "--verdicts", "-", "--summary", "summary.json"},
                  {.folder = folder.path()});
  int status = 1;
  SUBCASE("after a violation") {
    monitor.write(kLate);
    monitor.awaitOut(R"("verdict":"fail")");
    monitor.awaitErr("FAIL #1");
  }
  SUBCASE("after none") {
    monitor.write(kPending);
    monitor.awaitOut(R"("verdict":"pass")");
    status = 3;
  }
  monitor.signal(SIGINT);
  CHECK(monitor.wait().status == status);
  CHECK_CONTAINS(read("summary.json"), R"("doubts":["the run was interrupted"])");
}

TEST_CASE_FIXTURE(ReplyExample, "verdicts after the early end of a trace are marked") {
  folder.write("short.jsonl", kPending);
  const std::string longer = R"({"t":0,"event":"node","node":"far"})"
                             "\n"
                             R"({"t":100,"event":"node","node":"far"})";
  const Finished all = replay(longer, {"--trace", "short.jsonl", "--verdicts", "-"});
  CHECK(all.status == 1);
  const Words lines = splitLines(all.out);
  CHECK(!contains(lines.at(0), "after_end_of"));
  CHECK_CONTAINS(lines.at(1), R"("after_end_of":"short.jsonl")");
  CHECK(replay(longer, {"--trace", "short.jsonl", "--until-first-end"}).status == 0);
}

TEST_CASE_FIXTURE(ReplyExample, "--speed takes its time and changes no verdict") {
  const auto before = std::chrono::steady_clock::now();
  const Finished paced = replay(kLate, {"--speed", "30", "--verdicts", "-"});
  CHECK(std::chrono::steady_clock::now() - before >= std::chrono::milliseconds(300));
  CHECK(paced.out == replay(kLate, {"--verdicts", "-"}).out);
}

TEST_CASE_FIXTURE(ReplyExample, "a looping packet is one alert and every verdict") {
  const std::string loop = sourcePath("tests/conformance/cases/ns3-loop");
  const Finished done = termos({"replay", loop, "--trace", loop + "/trace.jsonl", "--verdicts", "verdicts.jsonl"});
  CHECK_CONTAINS(done.out, "FAIL #1 loop_free");
  CHECK(!contains(done.out, "#2"));
  CHECK_CONTAINS(done.out, "#1 loop_free recurred 60 times");
  CHECK(splitLines(read("verdicts.jsonl")).size() == 61);
}

TEST_CASE_FIXTURE(ReplyExample, "text from a trace stays text in every output") {
  folder.write("reply.termos", "scenario never { roles a  a does x  assert false }");
  const Finished done =
      replay(R"({"t":0,"event":"action","node":"\u001b[2J<&\"\n","name":"x","fields":{"\u009b":"\u0007"}})",
             {"--verdicts", "verdicts.jsonl", "--junit", "junit.xml"});
  CHECK(done.status == 1);
  CHECK_CONTAINS(done.out, R"(a = \u001b[2J<&"\u000a)");
  CHECK_CONTAINS(read("verdicts.jsonl"), R"("roles":{"a":"\u001b[2J<&\"\u000a"})");
  CHECK_CONTAINS(read("junit.xml"), R"(a = \u001b[2J&lt;&amp;"\u000a)");
  CHECK((done.out + done.err + read("verdicts.jsonl") + read("junit.xml")).find_first_of("\x1b\x07\x9b") ==
        std::string::npos);
}

TEST_CASE_FIXTURE(ReplyExample, "a tick does not change the order of verdicts") {
  const std::string start = R"({ roles b, c, a  config C { c(lane = $l)  a -- b }  config D { a -- b  absent c }
    change D  wait 2s )";
  folder.write("reply.termos",
               "scenario s1 " + start + "assert true }  scenario s2 " + start + "assert { b -> a : p } }");
  const std::string before = R"({"t":1,"event":"node","node":"hub","attrs":{"lane":0}}
{"t":2,"event":"link","node":"u","peer":"v"}
{"t":3,"event":"node","node":"w","attrs":{"lane":0}}
{"t":4,"event":"leave","node":"hub"}
{"t":8,"event":"leave","node":"w"}
{"t":9,"event":"link","node":"u","peer":"hub"}
)";
  const std::string after = R"({"t":11,"event":"link","node":"hub","peer":"w"})";
  const std::string plain = replay(before + after, {"--verdicts", "-"}).out;
  CHECK(splitLines(plain).size() == 8);
  CHECK(replay(before + "{\"t\":9.5,\"event\":\"tick\"}\n" + after, {"--verdicts", "-"}).out == plain);
}

TEST_CASE_FIXTURE(ReplyExample, "a terminal gets a progress bar that is gone at the end") {
  folder.write("trace.jsonl", kLate);
  const Finished done =
      run({"script", "-qec", R"("$PROGRAM" replay reply.termos --trace trace.jsonl --speed 10)", "/dev/null"}, "",
          {.folder = folder.path(), .environment = {"TERM=xterm", "SHELL=/bin/sh", "PROGRAM=" + program()}});
  CHECK(done.status == 1);
  CHECK_CONTAINS(done.out, "events/s  2 nodes  2 matches");
  CHECK_CONTAINS(done.out, "[#");
  CHECK(done.out.rfind("\x1b[K") > done.out.rfind("events/s"));
}

TEST_CASE_FIXTURE(ReplyExample, "a window binds a number of the kind that the attribute has when it opens") {
  folder.write("kind.termos", R"(scenario s {
    roles a
    config C { a(kind = "car", lane = $l) }
    assert 9007199254740992 + $l > 9007199254740992
  })");
  folder.write("kind.jsonl", R"({"t":1,"event":"node","node":1,"attrs":{"lane":1.0}}
{"t":2,"event":"node","node":1,"attrs":{"lane":1}}
{"t":3,"event":"node","node":1,"attrs":{"kind":"car"}}
)");
  CHECK_CONTAINS(termos({"replay", "kind.termos", "--trace", "kind.jsonl", "--verdicts", "-"}).out,
                 R"("verdict":"pass")");
}

}  // namespace
}  // namespace termos::testing
