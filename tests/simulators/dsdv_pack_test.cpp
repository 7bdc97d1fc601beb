#include "pack_checks.h"

namespace termos::testing {
namespace {

const Words kDsdvPack{"dsdv", "--set", "PERIODIC_UPDATE_INTERVAL=3s"};
const Words kDsdv{program("termos-manet"),
                  "--protocol=dsdv",
                  "--nodes=10",
                  "--side=600",
                  "--speed=10",
                  "--flows=0",
                  "--duration=35",
                  "--seed=12",
                  "--ns3::dsdv::RoutingProtocol::PeriodicUpdateInterval=3s",
                  "--ns3::dsdv::RoutingProtocol::SettlingTime=1s"};

TEST_CASE("dsdv: stock ns-3 takes an old route after a break and loops for 15 s, but keeps the other rules") {
  const Watch watch(kDsdvPack + Words{"--set", "MAX_LOOP_TIME=15s"}, kDsdv);
  CHECK(checkNoAlarm(watch, {"broken_route_stays_broken", "tables_loop_free"}) ==
        std::set<std::string>{"periodic_update", "own_number_even", "metric_grows", "newer_route_adopted",
                              "silent_route_expires", "broken_route_stays_broken"});
  std::set<Json> looping;
  for (const Json& failure : watch.failures("tables_loop_free")) looping.insert(failure["roles"]["a"]);
  CHECK(looping == std::set<Json>{"1", "6"});
  CHECK(select(watch.failures("broken_route_stays_broken"), {{"roles", {{"n", "6"}}}, {"t", 15.078302475}}).size() ==
        1);
}

TEST_CASE("dsdv: in a network at rest stock ns-3 has no lasting loop, but may lose a newer route") {
  const Watch watch(kDsdvPack, kDsdv + Words{"--speed=0", "--side=400", "--flows=2", "--rate=2"});
  checkNoAlarm(watch, {"newer_route_adopted"});
  CHECK(watch.count("newer_route_adopted", "fail") == 1);
  CHECK(watch.count("tables_loop_free", "inconclusive") > 0);
}

TEST_CASE("dsdv: each planted fault is caught") {
  for (const auto& [rule, fault] : {std::pair("periodic_update", "slow-updates"),
                                    {"own_number_even", "odd-own-number"},
                                    {"metric_grows", "stuck-metric"},
                                    {"newer_route_adopted", "ignore-newer"},
                                    {"silent_route_expires", "keep-silent-routes"}}) {
    const Watch watch(kDsdvPack + Words{"--only", rule}, kDsdv + Words{std::string("--fault=") + fault});
    CHECK_MESSAGE(watch.count(rule, "fail") > 0, std::string(fault));
  }
}

}  // namespace
}  // namespace termos::testing
