#include <doctest/doctest.h>
#include <termos/ns3.h>

#include <ns3/constant-velocity-mobility-model.h>
#include <ns3/simulator.h>

#include <iostream>
#include <map>
#include <set>
#include <sstream>

#include "chain.h"

namespace termos::testing {
namespace {

using namespace std::chrono_literals;

/// "send 0", "receive 1 from 0", …
std::vector<std::string> journey(const Events& events) {
  std::vector<std::string> steps;
  for (const Json& event : events) {
    const std::string kind = event["event"];
    steps.push_back(kind + " " + event["node"].dump());
    if (event.contains("peer")) steps.back() += (kind == "send" ? " to " : " from ") + event["peer"].dump();
  }
  return steps;
}

const Words kStockAodv{program("termos-manet"), "--nodes=15", "--side=550", "--flows=3", "--duration=8"};

TEST_CASE("in a stock AODV simulation each receive has one send, at its last hop and with its fields") {
  const Events events = Watch({idleScenario()}, kStockAodv).events();
  std::map<Json, Json> sends;
  for (const Json& send : select(events, {{"event", "send"}})) REQUIRE(sends.emplace(send["id"], send).second);
  std::set<std::string> names;
  for (const Json& receive : select(events, {{"event", "receive"}})) {
    const Json& send = sends.at(receive["id"]);
    REQUIRE(send["node"] == receive["peer"]);
    if (send["name"] != receive["name"]) {  // an AODV message that IP routes through a third node
      REQUIRE((send["name"] == "data" || receive["name"] == "data"));
      continue;
    }
    REQUIRE(send.value("fields", Json()) == receive.value("fields", Json()));
    REQUIRE(send.value("peer", receive["node"]) == receive["node"]);
    names.insert(receive["name"]);
  }
  CHECK(names == std::set<std::string>{"data", "hello", "rerr", "rrep", "rrep_ack", "rreq"});
  CHECK_FALSE(select(events, {{"event", "action"}, {"name", "txfail"}}).empty());
}

TEST_CASE("a datagram is one message on each hop, whole or in fragments") {
  std::size_t size = 0;
  SUBCASE("whole") { size = 100; }
  SUBCASE("in fragments") { size = 5000; }
  Watch watch;
  Chain chain(3, examples::Routing::Aodv);
  chain.sendAt(1s, 0, 2, ByteWriter().u8(0));  // finds the route
  chain.sendAt(3s, 0, 2, ByteWriter().u8(1).padTo(size));
  attachNs3().decodeUdp(kPort, Reach::Routed, [](Datagram& datagram) {
    ByteReader bytes = datagram.payload();
    if (bytes.u8() == 1) datagram.message("parcel", {{"size", bytes.left() + 1}});
  });

  const Events events = simulate(watch, 4);
  const Words hops{"send 0", "receive 1 from 0", "send 1", "receive 2 from 1"};
  CHECK(journey(select(events, {{"name", "data"}})) == hops);
  const Events parcel = select(events, {{"name", "parcel"}});
  REQUIRE(journey(parcel) == hops);
  CHECK(parcel[0]["id"] == parcel[1]["id"]);
  CHECK(parcel[1]["id"] != parcel[2]["id"]);
  CHECK(parcel[2]["id"] == parcel[3]["id"]);
  CHECK(parcel[3]["fields"]["size"] == size);
}

TEST_CASE("applications publish under a node's name, and a simulation with no stop time still ends") {
  Watch watch;
  attachNs3().decodeUdp(kPort, Reach::OneHop, [](Datagram& datagram) {
    datagram.message("ping", {{"to", datagram.destination()}});
  });
  Chain chain(2, examples::Routing::None);
  const auto server = chain.nodes.Get(1);
  ns3Source().rename(server, "server");
  chain.sendAt(1s, 0, 1, ByteWriter().u8(0));
  after(server, 2s, [&] {
    ns3Source().attributes(server, {{"load", 3}});
    ns3Source().action(server, "restart", {{"clean", true}});
  });

  const Events events = simulate(watch, std::nullopt);
  CHECK(journey(select(events, {{"name", "ping"}, {"fields", {{"to", "server"}, {"interface", 1}}}})) ==
        Words{R"(send 0 to "server")", R"(receive "server" from 0)"});
  CHECK(select(events, {{"t", 2}, {"node", "server"}, {"attrs", {{"load", 3}}}}).size() == 1);
  CHECK(select(events, {{"t", 2}, {"node", "server"}, {"name", "restart"}}).size() == 1);
}

TEST_CASE("a message names its interface, unless its decoder has a field of that name") {
  Watch watch;
  Chain chain(2, examples::Routing::None);
  examples::installNetwork(chain.nodes, examples::Radio::Wifi80211b, 100);
  attachNs3().decodeUdp(kPort, Reach::OneHop, [](Datagram& datagram) {
    datagram.message("plain");
    datagram.message("own", {{"interface", "usb"}});
  });
  after(chain.nodes.Get(0), 1s, [&] { chain.ports[0].broadcast(ByteWriter().u8(0)); });

  const Events events = simulate(watch, 2);
  for (const int interface : {1, 2}) {
    CHECK(journey(select(events, {{"name", "plain"}, {"fields", {{"interface", interface}}}})) ==
          Words{"send 0", "receive 1 from 0"});
  }
  CHECK(select(events, {{"name", "own"}, {"fields", {{"interface", "usb"}}}}).size() == 4);
}

TEST_CASE("a further simulation in one process is told that the monitor checks only one") {
  const auto runQuietly = [](bool attached) {
    std::ostringstream errors;
    std::streambuf* const original = std::cerr.rdbuf(errors.rdbuf());
    if (attached) attachNs3().abandon("only the start matters here");
    ns3::Simulator::Stop(ns3::Seconds(1));
    ns3::Simulator::Stop(ns3::Seconds(2));  // an event that is left for Destroy()
    ns3::Simulator::Run();
    ns3::Simulator::Destroy();
    std::cerr.rdbuf(original);
    return errors.str();
  };
  Watch watch;
  CHECK_FALSE(contains(runQuietly(true), "further"));
  SUBCASE("if it attaches") { CHECK_CONTAINS(runQuietly(true), "this one will be refused"); }
  SUBCASE("if it does not") { CHECK_CONTAINS(runQuietly(false), "This one is not checked"); }
  SUBCASE("but not if it has a monitor of its own") {
    Watch second;
    CHECK_FALSE(contains(runQuietly(true), "further"));
    second.finish();
  }
  watch.finish();
}

TEST_CASE("a node's position is published in each period in which it moves") {
  Watch watch;
  const auto node = ns3::CreateObject<ns3::Node>();
  const auto mobility = ns3::CreateObject<ns3::ConstantVelocityMobilityModel>();
  node->AggregateObject(mobility);
  mobility->SetVelocity({4, 0, 0});
  after(node, 1500ms, [&] { mobility->SetVelocity({0, 2, 0}); });
  after(node, 2500ms, [&] { mobility->SetVelocity({0, 0, 0}); });
  attachNs3({.positionPeriod = 1s});

  Json track;
  for (const Json& at : select(simulate(watch, 6), {{"event", "position"}})) {
    track.push_back({at["t"], at["x"], at["y"], at["attrs"]["speed"]});
  }
  CHECK(track == Json{{0, 0, 0, 4}, {1, 4, 0, 4}, {2, 6, 1, 2}, {3, 6, 2, 0}});
}

}  // namespace
}  // namespace termos::testing
