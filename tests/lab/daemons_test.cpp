// Debian's own babeld, BIRD and FRR.

#include <map>

#include "lab_runs.h"

namespace termos::testing {
namespace {

/// Runs babel/lost-request.toml on babeld and on BIRD, side by side.
void checkLostRequest(const Words& options) {
  const auto command = [&](const std::string& daemon) {
    Words lab = {program("termos-lab"), "babel/lost-request.toml", "--set", "daemon=" + daemon};
    lab.insert(lab.end(), options.begin(), options.end());
    return watching({"routing"}, lab);
  };
  Process babeld(command("babeld"));
  Process bird(command("bird"));
  const Finished failed = babeld.wait();
  CHECK_MESSAGE(failed.status == 1, failed.err);
  CHECK(query(failed.out, ".scenarios.connected_pairs_routed.fail > 0") == "true");
  const Finished passed = bird.wait();
  CHECK_MESSAGE(passed.status == 0, passed.err);
  CHECK_FALSE(contains(passed.err, "never struck"));
}

TEST_CASE("one lost request leaves babeld without a route and BIRD not") {
  checkLostRequest({"--speed", "4", "--set", "max_lag=1000"});
}

TEST_CASE("the lost request shows in real time too" * doctest::test_suite("long")) { checkLostRequest({}); }

TEST_CASE_FIXTURE(LabFolder, "each ready-made program and a mix route probes along a line as runs of one campaign") {
  write(R"(
    nodes = 3
    program = "{daemon}"
    duration = 30
    speed = 4
    max_lag = 1000
    variables = { daemon = "babeld", hello = 1 }
    links.up = "1-2, 2-3"
    probes = { start = 20, flows = ["1>3", "3>1"] }
  )");
  folder.write("two_hops.termos", R"(scenario two_hops {
    roles a, b, c
    a does offer(dst = c, uid = $u)
    assert within 5s {
      a -> b : data(uid = $u)
      b -> c : data(uid = $u)
      c does deliver(uid = $u)
    }
  })");
  const std::string campaign = folder.write("campaign.toml", R"(
    scenarios = ["two_hops.termos"]
    command = ["termos-lab", "lab.toml", "--set", "daemon={daemon}", "--keep", "{run_folder}"]
    grid.daemon = ["babeld", "bird", "frr", "ospf", "frr,babeld,bird"]
  )");
  const Finished finished = runTermos({"campaign", campaign, "--jobs", "5", "-o", folder / "runs"});
  REQUIRE_MESSAGE(finished.status == 0, finished.out, finished.err);

  std::size_t runs = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / "runs")) {
    if (entry.path().filename() != "capture.pcap") continue;
    ++runs;
    CHECK(query(readFile(entry.path().parent_path() / "summary.json"), ".scenarios.two_hops.pass >= 18") == "true");
    const std::string packets = run({"tcpdump", "-nr", "-"}, readFile(entry.path())).out;
    CHECK_CONTAINS(packets, "fd00::1.9 > fd00::3.9: UDP, length 64");
  }
  CHECK(runs == 5);
}

#ifdef TERMOS_HAS_SUMO
TEST_CASE_FIXTURE(LabFolder, "the cars of a running SUMO find routes to each other") {
  const std::string road = std::string(TERMOS_BIN_DIR) + "/../share/termos/road/road.sumocfg";
  const Events events = succeed(R"(
    nodes = 3
    program = "babeld"
    duration = 25
    speed = 8
    variables.hello = 0.5
    links.range = 300
  )",
                                {"--set", "links.sumo=" + road});
  CHECK(column(like(events, R"({"event":"node"})"), "/node") == R"(["car.0","car.1","car.2"])");
  CHECK_FALSE(like(events, R"({"event":"position","node":"car.1","attrs":{"type":"car"}})").empty());
  CHECK_FALSE(like(events, R"({"event":"put","node":"car.2","key":"car.0"})").empty());
}
#endif

TEST_CASE("fifty babeld nodes find all their routes in real time" * doctest::test_suite("long")) {
  const Finished finished = run({program("termos-lab"), "babel/churn.toml", "--set", "nodes=50", "--set", "hello=1",
                                 "--set", "changes=0", "--set", "duration=30", "-o", "-"});
  REQUIRE_MESSAGE(finished.status == 0, finished.err);
  std::map<std::string, bool> rows;
  for (const std::string& line : splitLines(finished.out)) {
    if (!contains(line, R"("name":"route",)")) continue;
    const Json event = Json::parse(line);
    rows[event["node"].dump() + ">" + event["key"].dump()] = event["event"] == "put";
  }
  CHECK(std::ranges::count_if(rows, [](const auto& row) { return row.second; }) == 50 * 49);
}

}  // namespace
}  // namespace termos::testing
