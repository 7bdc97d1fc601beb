// `use` and --range, in all that keeps a run for later.

#include "study.h"

namespace termos::testing {
namespace {

/// Nodes 100 m apart, of which one speeds.
constexpr std::string_view kSpeeding = R"({"t":0,"event":"position","node":"p","x":0,"y":0,"attrs":{"speed":5}}
{"t":0,"event":"position","node":"q","x":100,"y":0,"attrs":{"speed":5}}
{"t":1,"event":"node","node":"p","attrs":{"speed":20}}
{"t":2,"event":"node","node":"p","attrs":{"speed":5}}
)";

struct Library : Study {
  Library() {
    folder.write("lib/limits.termos", "\xEF\xBB\xBFparam LIMIT = 10\r\n");
    folder.write("lib/com \"mon\".termos", "\xEF\xBB\xBFuse \"limits.termos\"\r\ndefine fast(n) = n.speed > LIMIT\r\n");
    folder.write("rules/near.termos", R"(use "../lib/com \"mon\".termos"  use "../lib/limits.termos"
scenario near { roles a, b  config Fast { a -- b  where fast(a) }  assert false })");
    folder.write("speeding.jsonl", kSpeeding);
  }

  int status(const std::string& line) const {
    const Finished finished = shell(line);
    CHECK_MESSAGE(finished.status != 2, line, "\n", finished.err);
    return finished.status;
  }

  void writeCampaign(const std::string& range) const {
    folder.write("study.toml", R"(scenarios = ["rules"]
command = ["termos", "publish", "speeding.jsonl", "--name", "sim{seed}"]
seeds = [1]
range = )" + range);
  }
};

TEST_CASE("a recording keeps used files and the range") {
  const Library study;
  CHECK(study.status("termos replay rules --trace speeding.jsonl") == 0);
  CHECK(study.status("termos watch rules --range 150 --record run.mcap -- termos publish speeding.jsonl") == 1);
  CHECK(study.shell("termos replay rules --trace run.mcap --summary lib/limits.termos").status == 2);
  fs::remove_all(study.folder / "lib");
  fs::remove_all(study.folder / "rules");
  CHECK(study.status("termos replay --trace run.mcap") == 1);
  CHECK(study.status("termos replay --trace run.mcap --set LIMIT=30") == 0);
  CHECK(study.status("termos replay --trace run.mcap --range 50") == 0);
  CHECK(study.status("termos cut --trace run.mcap -o cut.jsonl") == 0);
  study.status("termos report --trace run.mcap -o report.html");
  CHECK(study.has("report.html"));
  const std::string info = study.shell("termos info run.mcap --scenarios").out;
  CHECK_CONTAINS(info, "--range 150");
  CHECK_CONTAINS(info, "param LIMIT = 10");
}

TEST_CASE("a campaign checks copies of used files, and notices when one or the range changes") {
  const Library study;
  study.writeCampaign("150");
  CHECK(study.campaign().status == 1);
  CHECK(study.campaign().status == 1);
  study.writeCampaign("50");
  CHECK_CONTAINS(study.campaign().err, "changed after 1 run had finished");
  study.writeCampaign("150");
  study.folder.write("lib/limits.termos", "param LIMIT = 30");
  CHECK_CONTAINS(study.campaign().err, "changed after 1 run had finished");
  CHECK(study.campaign({"study.toml", "--overwrite"}).status == 0);
  CHECK(study.status("termos campaign study.campaign --recheck rules --set LIMIT=1") == 1);
  CHECK(study.status("termos campaign study.campaign --recheck rules --set LIMIT=1 --range 50 -o short") == 0);
}

TEST_CASE("two used files that are alike both count in a campaign") {
  const Library study;
  for (const char* file : {"one/count.termos", "two/count.termos"}) {
    study.folder.write(file, "on n updates speed(speed = 20)  add n(count = 1)");
  }
  study.folder.write("rules/near.termos", R"(use "../one/count.termos"  use "../two/count.termos"
scenario twice { roles a  config Twice { a(count = 2) }  assert false })");
  study.writeCampaign("150");
  CHECK(study.campaign().status == 1);
}

TEST_CASE("a file can use a shipped one, and lie in a folder with those that it uses") {
  const Study study;
  study.folder.write("rules/common.termos", "use \"gmp/membership.termos\"  define slow(n) = n.speed < 8");
  study.folder.write("rules/mine.termos", "use \"common.termos\"  scenario s { roles a  a does x  assert slow(a) }");
  CHECK(study.shell("termos lint rules").out == "1 scenario in 2 files: no errors, no warnings.\n");
}

}  // namespace
}  // namespace termos::testing
