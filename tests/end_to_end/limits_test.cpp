// Input that never ends, given to a monitor with little memory and time.

#include <doctest/doctest.h>

#include "support/process.h"

namespace termos::testing {
namespace {

struct Confined {
  /// Runs `termos replay` on what the shell command prints.
  Finished replay(const std::string& scenarios, const std::string& source, const Words& flags = {}) const {
    Words words{"bash",
                "-c",
                source + R"( | (ulimit -v 1000000 && exec timeout 60 "$@"))",
                "confined",
                program(),
                "replay",
                folder.write("rules.termos", kBystander + scenarios),
                "--trace",
                "-",
                "--summary",
                "-"};
    words.insert(words.end(), flags.begin(), flags.end());
    return run(words);
  }

  void checkStopped(const std::string& scenario, const std::string& source, const std::string& flag) const {
    const Finished finished = replay(scenario, source + " | head -n 50000", {flag, "1000"});
    CHECK_MESSAGE(finished.status == 3, finished.err);
    CHECK_CONTAINS(query(finished.out, ".scenarios.greedy.stopped"), flag);
    CHECK(query(finished.out, ".scenarios.bystander.pass") == "50000");
  }

  static inline const std::string kBystander = "scenario bystander { roles a  a does ask  assert true }\n";
  static inline const std::string kEverNewKeys =
      R"(seq inf | sed 's/.*/{"t":&,"event":"action","node":"n","name":"ask","fields":{"k":&}}/')";
  static inline const std::string kHoarder =
      "scenario greedy { roles a  a does ask(k = $k)  assert { a does answer(k = $k) } }";
  TemporaryFolder folder;
};

TEST_CASE_FIXTURE(Confined, "a chunk that unpacks to too much is refused by its flag") {
  const std::string recording = folder / "run.mcap";
  const Finished made =
      run({"bash", "-c", kEverNewKeys + R"( | head -n 5000 | "$0" convert - -o "$1")", program(), recording});
  REQUIRE_MESSAGE(made.status == 0, made.err);
  const std::string source = "cat '" + recording + "'";
  CHECK(replay("", source).status == 0);
  const Finished finished = replay("", source, {"--max-chunk-size", "20000"});
  CHECK(finished.status == 3);
  CHECK_CONTAINS(finished.err, "over the limit of 20000 (--max-chunk-size)");
}

TEST_CASE_FIXTURE(Confined, "a line without an end is refused by its flag") {
  const Finished finished = replay("", R"((printf '{"t":0,"x":"'; tr '\0' x </dev/zero))");
  CHECK(finished.status == 2);
  CHECK_CONTAINS(finished.err, "--max-line-size");
}

TEST_CASE_FIXTURE(Confined, "an instant without an end is refused by its flag") {
  const Finished finished =
      replay("", R"(yes '{"t":0,"event":"node","node":"n"}')", {"--max-instant-events", "100000"});
  CHECK(finished.status == 2);
  CHECK_CONTAINS(finished.err, "--max-instant-events");
}

TEST_CASE_FIXTURE(Confined, "a scenario that outgrows its runs or keys or matches is stopped alone") {
  checkStopped(kHoarder, kEverNewKeys, "--max-runs");
  checkStopped("scenario greedy { roles a  once per $k  a does ask(k = $k)  assert true }", kEverNewKeys, "--max-keys");
  checkStopped("scenario greedy { roles a  wait 1s  assert { a does answer } }",
               R"(seq inf | sed 's/.*/{"t":&,"event":"action","node":&,"name":"ask"}/')", "--max-matches");
}

TEST_CASE_FIXTURE(Confined, "a repeat that needs no input is stopped alone") {
  checkStopped("scenario greedy { roles a  a does ask  repeat 1000000000000 { check true }  assert true }",
               kEverNewKeys, "--max-repeats");
  checkStopped("scenario greedy { roles a  a does ask  repeat 1000000000000 { wait 0s }  assert true }", kEverNewKeys,
               "--max-repeats");
  const Finished fed = replay("scenario fed { roles a  a does ask(k = 1)  repeat 40 { a does ask }  assert true }",
                              kEverNewKeys + " | head -n 50", {"--max-repeats", "2"});
  CHECK(query(fed.out, "[.exit, .scenarios.fed.pass]") == "[0,1]");
}

TEST_CASE_FIXTURE(Confined, "a scenario that shares its configurations with one that is stopped keeps its violation") {
  const Finished finished = replay(
      "scenario leak { roles a  a does ask  assert { a does never } }\n"
      "scenario ok { roles a  a does ask(k = 40)  assert false }",
      R"(seq 50 | sed 's/.*/{"t":&,"event":"action","node":&,"name":"ask","fields":{"k":&}}/')",
      {"--max-matches", "4"});
  CHECK(query(finished.out, "[.exit, .scenarios.ok.fail, (.scenarios[] | has(\"stopped\"))]") ==
        "[1,1,false,true,false]");
}

TEST_CASE_FIXTURE(Confined, "running out of memory before a limit is an error that points to the limits") {
  const Finished finished = replay(kHoarder, kEverNewKeys);
  CHECK(finished.status == 2);
  CHECK_CONTAINS(finished.err, "out of memory; the --max-");
}

TEST_CASE_FIXTURE(Confined, "a scenario that is too deep or too large is refused") {
  const Finished deep = replay("scenario s { roles a  assert " + std::string(100'000, '(') + "true }", kEverNewKeys);
  CHECK(deep.status == 2);
  CHECK_CONTAINS(deep.err, "--max-nesting");
  const Finished large = replay(std::string(2 << 20, ' '), kEverNewKeys);
  CHECK(large.status == 2);
  CHECK_CONTAINS(large.err, "--max-scenario-size");
}

TEST_CASE_FIXTURE(Confined, "the limits on a scenario can be raised and a recording keeps them") {
  const std::string rules =
      folder.write("deep.termos", "scenario s { roles a  a does ask  assert " + std::string(1000, '(') + "true" +
                                      std::string(1000, ')') + "}" + std::string(2 << 20, ' '));
  const std::string trace = folder.write("trace.jsonl", R"({"t":1,"event":"action","node":"n","name":"ask"})");
  const Finished live = runTermos({"watch", rules, "--max-nesting=1024", "--max-scenario-size=3000000", "--record",
                                   folder / "run.mcap", "--", program(), "publish", trace});
  CHECK_MESSAGE(live.status == 0, live.err);
  CHECK(runTermos({"replay", "--trace", folder / "run.mcap"}).status == 0);
  CHECK_CONTAINS(runTermos({"lint", rules, "--max-nesting=1025"}).err, "at most 1024");
}

}  // namespace
}  // namespace termos::testing
