// The `routing` pack on real protocols. scenarios/routing/routing.test has each rule on small made-up networks.

#include <map>

#include "pack_checks.h"

namespace termos::testing {
namespace {

const Words kReactive{"--set", "PROACTIVE=false"};

TEST_CASE("routing: the faults in the tables of real babeld and DSDV are found, and nothing else") {
  const auto failures = [](const std::string& name) {
    const Json tallies = replay({"routing"}, eventsOf(sourcePath("tests/conformance/cases/" + name + "/trace.jsonl")));
    std::map<std::string, int> counts;
    for (const auto& [rule, tally] : tallies.items())
      if (tally["fail"] > 0) counts[rule] = tally["fail"];
    return counts;
  };
  CHECK(failures("state-real-babeld") == std::map<std::string, int>{{"connected_pairs_routed", 1}});
  CHECK(failures("state-real-dsdv") == std::map<std::string, int>{{"no_loop", 2}});
}

TEST_CASE("routing: ns-3's protocols keep every rule in a network at rest, and one that forwards no TC does not") {
  const Words still{program("termos-manet"), "--nodes=10", "--side=450", "--speed=0", "--flows=2", "--rate=2",
                    "--duration=45"};
  const Words patient{"routing", "--set", "MAX_LOSS=0.3"};  // flows start before a proactive protocol has routes
  for (const Words& protocol : {Words{"--protocol=olsr"}, Words{"--protocol=olsr", "--wired"}}) {
    const Watch watch(patient, still + protocol);
    CHECK_MESSAGE(watch.result.status == 0, watch.result.out);
    CHECK(watch.count("flows_delivered", "pass") > 0);
  }
  const Watch aodv(patient + kReactive, still);
  CHECK_MESSAGE(aodv.result.status == 0, aodv.result.out);
  const Watch faulty(patient, still + Words{"--protocol=olsr", "--wired", "--fault=drop-tc"});
  CHECK(faulty.count("connected_pairs_routed", "fail") > 0);
}

}  // namespace
}  // namespace termos::testing
