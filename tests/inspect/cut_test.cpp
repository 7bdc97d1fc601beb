#include <doctest/doctest.h>

#include "end_to_end/reply_example.h"

namespace termos::testing {
namespace {

struct Cutting : ReplyExample {
  Finished cut(std::string_view trace, Words arguments) const {
    folder.write("trace.jsonl", trace);
    arguments.insert(arguments.begin(), {"cut", "reply.termos", "--trace", "trace.jsonl"});
    return termos(arguments);
  }
};

TEST_CASE_FIXTURE(Cutting, "a cut from a run with --set replays to its verdict, unless the param is set anew") {
  CHECK_CONTAINS(cut(kAnswered, {"--set", "T=500ms", "-o", "case.jsonl"}).err,
                 "termos replay reply.termos --only reply --set T=500ms --trace case.jsonl");
  const Finished again = termos({"replay", "reply.termos", "--trace", "case.jsonl", "--verdicts", "-"});
  CHECK(again.status == 1);
  CHECK(again.out == replay(kAnswered, {"--set", "T=500ms", "--verdicts", "-"}).out);
  CHECK_CONTAINS(again.err, "brings the flags of its run: --set T=500ms");
  CHECK(termos({"replay", "reply.termos", "--trace", "case.jsonl", "--set", "T=2s"}).status == 0);
  folder.write("other.termos", "param T = 2s  scenario other { roles a  a -> any : req  assert T = 2s }");
  CHECK(termos({"replay", "other.termos", "--trace", "case.jsonl"}).status == 0);
}

TEST_CASE_FIXTURE(Cutting, "a stored test takes the flags of the cut that it reads, unless it gives them anew") {
  REQUIRE(cut(kAnswered, {"--set", "T=500ms", "-o", "case.jsonl"}).status == 0);
  folder.write("reply.test",
               "--trace case.jsonl\ntest cut\nexpect fail reply at 1.5\ntest anew\n--set T=2s\nexpect pending reply\n");
  CHECK(termos({"test", "reply.test"}).out == "2 tests in 1 file: 2 passed.\n");
}

TEST_CASE_FIXTURE(Cutting, "a cut's flags are not lost in silence") {
  CHECK_CONTAINS(cut(kAnswered, {"--set", "T=500ms", "-o", "-"}).err, "from a pipe, give --set T=500ms");
  CHECK(cut(kLate, {"-o", "-"}).err.find("warning") == std::string::npos);
  REQUIRE(cut(kAnswered, {"--set", "T=500ms", "-o", "case.jsonl"}).status == 0);
  for (const char* output : {"case.mcap", "again.jsonl", "-"}) {
    CHECK_CONTAINS(termos({"convert", "case.jsonl", "-o", output}).err,
                   "--set T=500ms, which the output does not keep");
  }
  folder.write("end.jsonl", R"({"t":9,"event":"tick"})");
  CHECK_CONTAINS(termos({"replay", "reply.termos", "--trace", "case.jsonl", "--trace", "end.jsonl"}).err,
                 "--set T=500ms, which is not used when traces are merged");
}

TEST_CASE_FIXTURE(Cutting, "a cut keeps --range and --strict-end too") {
  const std::string trace = R"({"t":0,"event":"position","node":"car","x":0,"y":0}
{"t":0,"event":"position","node":7,"x":50,"y":0}
)" + kPending.substr(kPending.find('\n') + 1);
  for (const char* output : {"case.jsonl", "case.test"}) {
    REQUIRE(cut(trace, {"--range", "60", "--strict-end", "-o", output}).status == 0);
  }
  CHECK(termos({"replay", "reply.termos", "--trace", "case.jsonl"}).status == 1);
  CHECK(termos({"test", "case.test"}).status == 0);
  CHECK_CONTAINS(read("case.test"), "reason end");

  const std::string page =
      termos({"report", "reply.termos", "--trace", "trace.jsonl", "--range", "60", "--strict-end", "-o", "-"}).out;
  CHECK_CONTAINS(page, "--strict-end --range=60 --only reply");
}

TEST_CASE_FIXTURE(Cutting, "a cut as a test has its params, runs from any folder, and follows the rule") {
  std::filesystem::create_directory(folder / "tests");
  const Words words = {"--set", "T=500ms", "-o", "tests/case.test"};
  REQUIRE(cut(kAnswered, words).status == 0);
  CHECK(read("tests/case.test") == R"(scenarios ../reply.termos

test "reply at t=1.5 (deadline): a = car, b = 7"
  --only reply
  --set T=500ms
  1    car appears
  1    7 appears
  1    car links 7
  1    car sends req(seq = 1)
  1    7 receives req(seq = 1)
  1.5  tick
  expect fail reply at 1.5 start 1 reason deadline a=car b=7 $n=1
)");
  CHECK(runTermos({"test", folder / "tests"}).status == 0);
  CHECK_CONTAINS(cut(kAnswered, words).err, "--overwrite");
  folder.write("reply.termos", "param T = 1s  scenario reply { roles a, b  a -> b : req(seq = $n)  assert T > 0s }");
  CHECK(termos({"test", "tests"}).status == 1);
}

TEST_CASE_FIXTURE(Cutting, "a test from a recording takes its params, and copies of scenarios that are gone") {
  folder.write("trace.jsonl", kAnswered);
  REQUIRE(termos({"watch", "reply.termos", "--set", "T=500ms", "--record", "run.mcap", "--", program(), "publish",
                  "trace.jsonl"})
              .status == 1);
  REQUIRE(termos({"cut", "--trace", "run.mcap", "-o", "here.test"}).status == 0);
  CHECK(read("here.test").starts_with("scenarios reply.termos\n"));
  CHECK(termos({"test", "here.test"}).status == 0);
  std::filesystem::remove(folder / "reply.termos");
  CHECK_CONTAINS(termos({"cut", "--trace", "run.mcap", "-o", "gone.test"}).err, "copies in gone.scenarios");
  CHECK(termos({"test", "gone.test"}).status == 0);
}

TEST_CASE_FIXTURE(Cutting, "a test from a recording of a pack names the pack") {
  REQUIRE(termos({"watch", "tutorial", "--record", "run.mcap", "--", program(), "publish",
                  sourcePath("scenarios/tutorial/drive.jsonl")})
              .status == 1);
  REQUIRE(termos({"cut", "--trace", "run.mcap", "-o", "case.test"}).status == 0);
  CHECK(read("case.test").starts_with("scenarios tutorial\n"));
  CHECK(termos({"test", "case.test"}).status == 0);
}

TEST_CASE_FIXTURE(Cutting, "--at takes a time's first digits or its rounding, and the nearest verdict wins") {
  folder.write("reply.termos", "scenario s { roles a  a does x  assert false }");
  std::string trace;
  for (const std::string time : {"-1.26", "20.6339", "20.634", "20.634721003", "21.9", "30.0049"}) {
    trace += R"({"t":)" + time + R"(,"event":"action","node":1,"name":"x"})" + '\n';
  }
  for (const auto& [typed, exact] :
       std::initializer_list<std::pair<std::string, std::string>>{{"20.634", "20.634"},
                                                                  {"20.6347", "20.634721003"},
                                                                  {"20.635", "20.634721003"},
                                                                  {"20635ms", "20.634721003"},
                                                                  {"20.633", "20.6339"},
                                                                  {"22", "21.9"},
                                                                  {"t=30.00", "30.0049"},
                                                                  {"-1.2", "-1.26"},
                                                                  {"-1.3", "-1.26"}}) {
    CHECK_CONTAINS(cut(trace, {"--at=" + typed, "-o", "-"}).err, "same fail: s at t=" + exact + " (");
  }
  CHECK_CONTAINS(cut(trace, {"--start", "21.9", "-o", "-"}).err, "same fail: s at t=21.9 (");
  const Finished none = cut(trace, {"--at", "21.7", "-o", "-"});
  CHECK(none.status == 2);
  CHECK_CONTAINS(none.err, "the nearest is s at t=21.9");
}

}  // namespace
}  // namespace termos::testing
