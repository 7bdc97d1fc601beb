#include <doctest/doctest.h>
#include <termos/platform.h>

#include <ns3/mobility-model.h>

#include <deque>
#include <map>

#include "network.h"
#include "watched.h"

namespace termos::testing {
namespace {

using namespace std::chrono_literals;

/// An application that knows nothing of its vehicle's life.
class Beacon {
 public:
  Beacon(const examples::NodePtr& node, int& heard)
      : node_(node), port_(node, 5000, [&heard](ByteReader, ns3::Ipv4Address) { ++heard; }) {
    examples::after(node, 50ms + node->GetId() * 3ms, [this] { send(); });
  }

 private:
  void send() {
    port_.broadcast(examples::ByteWriter().u8(0));
    examples::after(node_, 1s, [this] { send(); });
  }

  examples::NodePtr node_;
  examples::UdpPort port_;
};

TEST_CASE("a vehicle's node follows SUMO, and is silent and unpublished outside the vehicle's life") {
  Watch watch;
  PlatformOptions options{{"-c", roadFile("road.sumocfg"), "--step-length", "0.5"}};
  options.vehicles.Create(14);  // two are never used
  examples::installNetwork(options.vehicles, examples::Radio::Wifi80211p, 300);
  int heard = 0;
  std::deque<Beacon> beacons;
  for (std::uint32_t i = 0; i < options.vehicles.GetN(); ++i) beacons.emplace_back(options.vehicles.Get(i), heard);
  std::map<std::uint32_t, std::string> drivers;
  options.onEnter = [&](const auto& node, const Traveller& vehicle) {
    CHECK(drivers.emplace(node->GetId(), vehicle.id).second);
  };
  options.onStep = [](const examples::NodePtr& node, const Traveller& vehicle) {
    REQUIRE(node->GetObject<ns3::MobilityModel>()->GetPosition().y == vehicle.position.y);
  };
  ns3Source().linkWithin(300);
  SumoPlatform(options).run();
  watch.finish();
  REQUIRE_MESSAGE(watch.result.status == 0, watch.result.err);
  CHECK(drivers.size() == 12);

  const Events events = watch.events();
  std::map<std::string, bool> present;
  for (const Json& event : events) {
    if (event["event"] == "position") REQUIRE(event["attrs"]["kind"] == "vehicle");
    if (event["event"] == "position" || event["event"] == "leave") present[event["node"]] = event["event"] != "leave";
    if (event["event"] == "link" || event["event"] == "unlink") continue;  // ns-3's come first in their instant
    if (event.contains("name")) REQUIRE(present[event["node"]]);
    if (event.contains("peer")) REQUIRE(present[event["peer"]]);
  }
  CHECK(heard > 0);
  // A link would bring a vehicle back after it has left.
  const Events links = select(events, {{"event", "link"}});
  CHECK_FALSE(links.empty());
  for (const Json& leave : select(events, {{"event", "leave"}})) {
    for (const Json& link : links)
      REQUIRE((link["t"] <= leave["t"] || (link["node"] != leave["node"] && link["peer"] != leave["node"])));
  }
  CHECK(select(events, {{"event", "receive"}}).size() == heard);
}

TEST_CASE("running out of nodes is an error, and no clean run") {
  const Watch watch({idleScenario()}, {program("termos-cam"), "--vehicles=3"});
  CHECK(watch.result.status == 3);
  CHECK_CONTAINS(watch.result.err, "no ns-3 node is left for vehicle 'car.3'");
}

}  // namespace
}  // namespace termos::testing
