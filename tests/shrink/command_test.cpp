// `termos shrink` as a user runs it. The simulators are scripts around `termos publish`, which plays its input.

#include <doctest/doctest.h>

#include <csignal>

#include "churn.h"
#include "support/process.h"

namespace termos::testing {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRules = R"(param T = 0s
scenario broken_triangle {
  roles a, b, c
  config Whole { a -- b  b -- c  a -- c }
  config Broken { a -- b  b -- c  a -/- c }
  change Broken
  wait T
  assert false
}
scenario late { roles n  n does late  assert false }
)";

const std::string kTriangle = linkLine("0", "link", 1, 2) + linkLine("0", "link", 2, 3) + linkLine("0", "link", 1, 3) +
                              linkLine("1", "unlink", 1, 3);
const std::string kTriangleAndMore = kTriangle + linkLine("1", "link", 3, 4);

struct Bench {
  explicit Bench(const std::string& input, const std::string& before = "") {
    folder.write("rules.termos", kRules);
    folder.write("input.jsonl", input);
    folder.write("calm.jsonl", linkLine("0", "link", 1, 2));
    folder.write("sim", "input=$1\n" + before + "\nexec termos publish \"$input\"\n");
    fs::create_directory(folder / "temporary");
  }

  static Words command(const Words& options, const std::string& input = "input.jsonl",
                       const std::string& output = "small.jsonl") {
    Words words = {program(), "shrink", "rules.termos", "--input", input, "-o", output, "--summary", "outcome.json"};
    words.insert(words.end(), options.begin(), options.end());
    words.insert(words.end(), {"--", "sh", "sim", "{input}", "{seed}", "{run_folder}"});
    return words;
  }
  ProcessOptions within() const {
    return {.folder = folder.path(),
            .environment = {std::string("PATH=" TERMOS_BIN_DIR ":") + std::getenv("PATH"),
                            "TMPDIR=" + folder / "temporary"}};
  }
  Finished shrink(const Words& options) const { return run(command(options), "", within()); }
  std::string outcome(const std::string& filter) const { return query(readFile(folder / "outcome.json"), filter); }
  std::string result() const { return readFile(folder / "small.jsonl"); }

  TemporaryFolder folder;
};

const Words kOnce = {"--trials", "1", "--final-trials", "1", "--grain", "1"};

TEST_CASE("6 nodes and 60 changes shrink to a triangle and one change, and the printed command shows the failure") {
  const Bench bench(randomChurn(3));
  const Finished shrunk = bench.shrink({"--trials", "1", "--final-trials", "2", "--grain", "1", "--set", "T=500ms"});
  REQUIRE_MESSAGE(shrunk.status == 0, shrunk.err);
  CHECK(bench.outcome(".input") == R"({"nodes":6,"events":66,"changes":60,"length":90,"trials":1,"fails":1})");
  CHECK(bench.outcome(".result") == R"({"nodes":3,"events":4,"changes":1,"length":2,"trials":2,"fails":2})");
  CHECK(bench.outcome(".end") == "complete");
  CHECK_CONTAINS(shrunk.out, "broken_triangle fails in 2 of 2 trials");
  CHECK_CONTAINS(shrunk.err, "removing nodes: ");
  CHECK(fs::is_empty(bench.folder / "temporary"));
  const std::string again = shrunk.out.substr(shrunk.out.find("termos watch"));
  CHECK_CONTAINS(again, "T=500ms");
  CHECK(run({"sh", "-c", again}, "", bench.within()).status == 1);
}

TEST_CASE("the scenario that failed first is the one that must still fail, unless another is chosen") {
  const std::string late = R"({"t":2,"event":"action","node":9,"name":"late"})";
  const Bench bench(kTriangle + late);
  CHECK_CONTAINS(bench.shrink(kOnce).err, "late fails too");
  CHECK(bench.result() == kTriangle);
  REQUIRE(bench.shrink({"--trials", "1", "--final-trials", "1", "--grain", "1", "--only", "late"}).status == 0);
  CHECK(bench.result() == R"({"t":0,"event":"action","node":9,"name":"late"})" + std::string("\n"));
}

TEST_CASE("--skip goes with the scenario that is chosen") {
  const Bench bench(kTriangle + R"({"t":2,"event":"action","node":9,"name":"late"})");
  const Finished shrunk = bench.shrink({"--trials", "1", "--final-trials", "1", "--grain", "1", "--skip", "broken_*"});
  REQUIRE_MESSAGE(shrunk.status == 0, shrunk.err);
  CHECK(bench.outcome("[.scenario, .result.events]") == R"(["late",1])");
}

TEST_CASE("a failure that comes only now and then is shrunk, and counted in fresh trials") {
  const Bench bench(kTriangleAndMore, "[ $(($2 % 3)) = 0 ] || input=calm.jsonl");
  const Finished refused = bench.shrink({});
  CHECK(refused.status == 2);
  CHECK_CONTAINS(refused.err, "broken_triangle fails in 1 of 3 trials of the input, and 2 are needed");
  REQUIRE(bench.shrink({"--min-fails", "1", "--final-trials", "6", "--grain", "1"}).status == 0);
  CHECK(bench.result() == kTriangle);
  CHECK(bench.outcome("[.result.fails, .result.trials]") == "[2,6]");
}

TEST_CASE("a result that fails in no final trial is in doubt") {
  const Bench bench(kTriangle, "[ $2 = 1 ] || input=calm.jsonl");
  const Finished shrunk = bench.shrink(kOnce);
  CHECK(shrunk.status == 3);
  CHECK_CONTAINS(shrunk.err, "in none of the final trials");
}

TEST_CASE("a violation in a run that crashed does not count") {
  const Bench bench(kTriangleAndMore, R"(grep -q '"peer":4' "$input" || { termos publish "$input"; exit 1; })");
  REQUIRE(bench.shrink(kOnce).status == 0);
  CHECK(bench.outcome("[.result.nodes, .trials_in_doubt > 0]") == "[4,true]");
}

TEST_CASE("Ctrl-C keeps the smallest input so far, and leaves nothing behind") {
  // Every candidate without the triangle's second side hangs.
  const Bench bench(kTriangle + linkLine("50", "link", 3, 4),
                    R"(grep -q '"node":2' "$input" || { echo $$ >hung.new; mv hung.new hung; exec sleep 600; })");
  Process shrinking(Bench::command({"--trials", "1", "-j", "1", "--timeout", "600"}), bench.within());
  shrinking.await([&] { return fs::exists(bench.folder / "hung"); }, "a trial that hangs");
  shrinking.signal(SIGINT);
  CHECK(shrinking.wait().status == 3);
  CHECK(bench.outcome("[.end, .result.nodes]") == R"(["interrupted",3])");
  CHECK(runTermos({"replay", "rules.termos", "--trace", "small.jsonl"}, "", bench.within()).status == 1);
  CHECK(kill(std::stoi(readFile(bench.folder / "hung")), 0) != 0);
  CHECK(fs::is_empty(bench.folder / "temporary"));
}

TEST_CASE("a spent budget ends the search, and the result is still tried") {
  const Bench bench(kTriangleAndMore);
  REQUIRE(bench.shrink({"--budget", "0.000001", "--final-trials", "2"}).status == 0);
  CHECK(bench.outcome("[.end, .trials, .result.fails]") == R"(["budget",5,2])");
  CHECK(bench.result() == kTriangleAndMore);
}

TEST_CASE("trials run side by side, each with an empty folder") {
  // No trial goes on until three have begun.
  const Bench bench(kTriangle, R"sh([ -z "$(ls -A "$3")" ] && touch "$3/mine" "begun.$2" || exit 1
until [ -e begun.1 ] && [ -e begun.2 ] && [ -e begun.3 ]; do sleep 0.05; done)sh");
  REQUIRE(bench.shrink({"-j", "3", "--budget", "0.000001", "--final-trials", "1"}).status == 0);
  CHECK(bench.outcome("[.input.fails, .trials_in_doubt]") == "[3,0]");
}

TEST_CASE("another format is kept and loses lines, or becomes JSON Lines, as the output's name says") {
  const Bench bench("");
  const std::string needed = "0 CONN 1 2 up\n0 CONN 2 3 up\n0 CONN 1 3 up\n1 CONN 1 3 down\n";
  bench.folder.write("contacts.txt", "0 CONN 4 5 up\n" + needed + "3 CONN 4 5 down\n");
  REQUIRE(run(Bench::command(kOnce, "contacts.txt", "few.txt"), "", bench.within()).status == 0);
  CHECK(readFile(bench.folder / "few.txt") == needed);
  CHECK(bench.outcome("[.input.lines, .result.lines]") == "[6,4]");
  REQUIRE(run(Bench::command(kOnce, "contacts.txt"), "", bench.within()).status == 0);
  CHECK(bench.outcome("[.result.nodes, .result.events]") == "[3,4]");
}

TEST_CASE("what cannot be shrunk is refused with the reason, and an earlier output stays") {
  const Bench bench(kTriangle);
  bench.folder.write("small.jsonl", "earlier");
  bench.folder.write("broken.jsonl", kTriangle + "{\"t\":\n");
  const auto refused = [&](const Words& command, const std::string& why) {
    const Finished finished = run(command, "", bench.within());
    CHECK(finished.status == 2);
    CHECK_CONTAINS(finished.err, why);
    CHECK(bench.result() == "earlier");
  };
  const auto with = [](const Words& simulator, const Words& options = {}) {
    Words words = Bench::command(options);
    words.resize(words.size() - 5);
    words.insert(words.end(), simulator.begin(), simulator.end());
    return words;
  };
  refused(Bench::command({}, "calm.jsonl"), "no scenario failed in 3 trials");
  refused(Bench::command({}, "broken.jsonl"), "broken.jsonl:5");
  refused(Bench::command({}, "missing.jsonl"), "missing.jsonl: no such file");
  refused(Bench::command({}, "small.jsonl"), "small.jsonl");
  refused(Bench::command({}, "input.jsonl", "small.mcap"), "must end in .jsonl");
  refused(Bench::command({"--min-fails", "4"}), "raise --trials");
  refused(with({"sh", "sim", "input.jsonl"}), "with {input} in place of");
  refused(with({"sh", "sim", "{input}", "{speed}"}), "write {{speed}}");
  refused(with({"sh", "-c", "echo no licence >&2; exit 7", "{input}"}), "no licence");
  refused(with({"sh", "-c", "exec sleep 600", "{input}"}, {"--trials", "1", "--timeout", "0.2"}),
          "stopped after 0.2 s");
}

}  // namespace
}  // namespace termos::testing
