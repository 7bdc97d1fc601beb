#include <doctest/doctest.h>

#include <csignal>

#include "watched.h"

namespace termos::testing {
namespace {

TEST_CASE("the demo finds violations, and the replay that it suggests gives the same verdict lines") {
  const TemporaryFolder folder;
  const ProcessOptions inFolder{.folder = folder.path()};
  folder.write("termos-demo.mcap", "an earlier recording");
  const Finished live = runTermos({"demo", "--speed", "1000", "--all", "--verdicts", "-"}, {}, inFolder);
  REQUIRE_MESSAGE(live.status == 0, live.err);
  CHECK(readFile(folder / "termos-demo.mcap") == "an earlier recording");
  CHECK_CONTAINS(live.err, "replay --trace termos-demo-2.mcap\n");
  CHECK_FALSE(contains(live.err, "warning"));
  for (const char* verdict :
       {R"("details_delivered","verdict":"pass")", R"("details_delivered","verdict":"fail","reason":"change")",
        R"("stale_details","verdict":"fail")", R"("update_in_passing","verdict":"pass")"}) {
    CHECK_MESSAGE(contains(live.out, verdict), verdict);
  }

  const Finished replay =
      runTermos({"replay", "--trace", "termos-demo-2.mcap", "--all", "--verdicts", "-"}, {}, inFolder);
  CHECK(replay.status == 1);
  CHECK(replay.out == live.out);
}

TEST_CASE("with the cache mended, only cars that leave the range remain") {
  const Watch watch({"demo"}, {program("termos-roadside"), "--fixed"});
  CHECK(watch.count("stale_details", "inconclusive") > 0);
  CHECK(watch.count("stale_details", "fail") == 0);
  for (const Json& failure : watch.failures("details_delivered")) CHECK(failure["reason"] == "change");
}

TEST_CASE("the demo's first alert arrives while its simulators still run") {
  const TemporaryFolder folder;
  Process demo({program(), "demo", "--speed", "10", "--verdicts", "-", "--summary", "summary"},
               {.folder = folder.path()});
  demo.awaitOut(R"("verdict":"fail")");
  demo.signal(SIGINT);
  const Finished stopped = demo.wait();
  CHECK(stopped.status == 3);
  const Finished whole = runTermos({"demo", "--speed", "1000", "--verdicts", "-"}, {}, {.folder = folder.path()});
  CHECK(splitLines(stopped.out).size() < splitLines(whole.out).size());
}

TEST_CASE("the demo runs from an installation") {
  const TemporaryFolder folder;
  const Finished installed = run({"cmake", "--install", TERMOS_BUILD_DIR, "--prefix", folder / "my tools"});
  REQUIRE_MESSAGE(installed.status == 0, installed.err);
  const Finished demo = run({folder / "my tools/bin/termos", "demo", "--speed", "1000"}, {}, {.folder = folder.path()});
  CHECK(demo.status == 0);
  CHECK_CONTAINS(demo.out + demo.err, "my tools/share/termos/scenarios/demo/roadside.termos");
}

}  // namespace
}  // namespace termos::testing
