// What the ns-3 helper says of routes, links and applications' packets.

#include <ns3/inet-socket-address.h>
#include <ns3/udp-socket-factory.h>

#include <cmath>
#include <map>
#include <set>

#include "chain.h"
#include "pack_checks.h"

namespace termos::testing {
namespace {

using namespace std::chrono_literals;

/// Twelve nodes that move fast, so that routes break and some packets never get one.
Words busyNetwork(const std::string& protocol) {
  return {program("termos-manet"),
          "--protocol=" + protocol,
          "--nodes=12",
          "--side=500",
          "--seed=2",
          "--flows=4",
          "--rate=5",
          "--duration=20",
          "--ns3::dsdv::RoutingProtocol::PeriodicUpdateInterval=2s"};
}

Events actions(const Events& events, const std::string& name) {
  return select(events, {{"event", "action"}, {"name", name}});
}

/// Each packet that a node forwards must go to the next hop of its table.
void checkPacketsFollowTables(const Events& events) {
  std::map<std::pair<Json, Json>, Json> next;  // by node and destination
  std::map<Json, Json> expected;               // by message id
  int hops = 0;
  for (const Json& event : events) {
    if (event["event"] == "put") next[{event["node"], event["key"]}] = event["fields"]["next"];
    if (event["event"] == "erase") REQUIRE(next.erase({event["node"], event["key"]}) == 1);
    if (event.value("name", "") != "data") continue;
    const Json& fields = event["fields"];
    if (event["event"] == "send" && fields["src"] != event["node"]) {
      const auto row = next.find({event["node"], fields["dst"]});
      REQUIRE_MESSAGE(row != next.end(), event.dump());
      expected[event["id"]] = row->second;
    } else if (event["event"] == "receive" && expected.contains(event["id"])) {
      REQUIRE_MESSAGE(expected[event["id"]] == event["node"], event.dump());
      ++hops;
    }
  }
  CHECK(hops > 20);
}

TEST_CASE("watched, each protocol gives the same results, and its packets and tables agree with them") {
  for (const std::string protocol : {"aodv", "olsr", "dsdv"}) {
    CAPTURE(protocol);
    const Finished alone = run(busyNetwork(protocol));
    REQUIRE(alone.status == 0);
    const Watch watch({idleScenario()}, busyNetwork(protocol));
    CHECK(watch.result.status == 0);
    CHECK_CONTAINS(watch.result.out, alone.out);

    const Events events = watch.events();
    const Events offers = actions(events, "offer");
    const Events deliveries = actions(events, "deliver");
    CHECK_CONTAINS(alone.out,
                   "sent " + std::to_string(offers.size()) + ", delivered " + std::to_string(deliveries.size()) + ",");
    std::set<Json> offered;
    for (const Json& offer : offers) offered.insert(offer["fields"]);
    for (const Json& delivery : deliveries) REQUIRE(offered.contains(delivery["fields"]));
    const Events drops = actions(events, "drop");
    CHECK_FALSE(drops.empty());
    for (const Json& drop : lacking(drops, {"reason"})) REQUIRE(offered.contains(drop["fields"]));
    checkPacketsFollowTables(events);
  }
}

TEST_CASE("a route is published when it is found, and erased when it is lost") {
  examples::Routing routing = examples::Routing::None;
  SUBCASE("AODV") { routing = examples::Routing::Aodv; }
  SUBCASE("OLSR") { routing = examples::Routing::Olsr; }
  SUBCASE("DSDV") { routing = examples::Routing::Dsdv; }
  Watch watch;
  Chain chain(3, routing);
  chain.sendAt(19s, 0, 2, ByteWriter().u8(0));
  chain.moveAwayAt(20s, 2);
  attachNs3();

  const Events events = simulate(watch, 90);
  const Events rows = select(events, {{"node", 0}, {"name", "route"}, {"key", 2}});
  REQUIRE(rows.size() >= 2);
  const Json& found = rows.front()["fields"];
  CHECK(found["next"] == 1);
  CHECK(found["metric"].dump() == "2");
  CHECK(found.contains("seq") == (routing != examples::Routing::Olsr));
  CHECK(rows.back()["event"] == "erase");
  CHECK(rows.back()["t"] > 20);
  for (const Json& row : select(events, {{"name", "route"}}))
    REQUIRE(row["key"].is_number());  // no loopback or broadcast
  CHECK(select(events, {{"attrs", {{"router", true}}}}).size() == 3);
}

TEST_CASE("one call publishes the routes of a user's own protocol") {
  Watch watch;
  Chain chain(3, examples::Routing::None);
  examples::installNetwork(chain.nodes, examples::Radio::Wifi80211b, 100);
  const ns3::Ipv4Address middle = examples::addressOf(chain.nodes.Get(1));
  const ns3::Ipv4Address last = examples::addressOf(chain.nodes.Get(2));
  std::vector<Route> routes{{last, middle, 1.5, 7},
                            {ns3::Ipv4Address("192.168.0.0"), middle, {}, {}, 16},
                            {last, last},
                            {middle, ns3::Ipv4Address::GetAny()},
                            {ns3::Ipv4Address("10.2.0.3"), middle}};
  after(chain.nodes.Get(0), 950ms, [&] { routes = {{last, middle, 1.5, 8}, routes[1], routes[4]}; });
  attachNs3().readRoutes([&](const auto& node) { return node->GetId() == 0 ? routes : std::vector<Route>(); });

  Json rows;
  for (const Json& row : select(simulate(watch, 2), {{"name", "route"}}))
    rows.push_back({row["t"], row["key"], row.value("fields", Json())});
  CHECK(rows == Json::parse(R"([[0, 1, {"next": 1}], [0, 2, {"next": 1, "metric": 1.5, "seq": 7}],
                                [0, "10.2.0.3/32", {"next": 1}], [0, "192.168.0.0/16", {"next": 1}],
                                [1, 1, null], [1, 2, {"next": 1, "metric": 1.5, "seq": 8}]])"));
}

TEST_CASE("a packet that never gets a route is offered and dropped, once") {
  examples::Routing routing = examples::Routing::None;
  bool bound = false;
  SUBCASE("by a list of protocols") {}
  SUBCASE("by AODV, after its search") { routing = examples::Routing::Aodv; }
  SUBCASE("by OLSR") { routing = examples::Routing::Olsr; }
  SUBCASE("by OLSR, from a socket with an address") {
    routing = examples::Routing::Olsr;
    bound = true;
  }
  Watch watch;
  Chain chain(2, routing);
  const auto node = chain.nodes.Get(0);
  const auto socket = ns3::Socket::CreateSocket(node, ns3::UdpSocketFactory::GetTypeId());
  if (bound) socket->Bind(ns3::InetSocketAddress(examples::addressOf(node), 0));
  after(node, 1s, [&] { socket->SendTo(ns3::Create<ns3::Packet>(40), 0, ns3::InetSocketAddress("192.168.0.1", 9)); });
  attachNs3();

  const Events fate = lacking(select(simulate(watch, 30), {{"event", "action"}}), {"uid", "serial"});
  REQUIRE(fate.size() == 2);
  CHECK(fate[0]["name"] == "offer");
  CHECK(fate[0]["fields"] == Json{{"src", 0}, {"dst", "192.168.0.1"}, {"size", 40}});
  CHECK(fate[1]["name"] == "drop");
  CHECK(fate[1]["fields"]["reason"] == "no_route");
}

TEST_CASE("a packet in fragments is delivered once, or dropped for the reason that the lower layer gives") {
  Watch watch;
  Chain chain(3, examples::Routing::None);
  chain.sendAt(1s, 0, 1, ByteWriter().padTo(4000));
  chain.sendAt(2s, 0, 2, ByteWriter().padTo(4000));
  chain.moveAwayAt(9s, 1);
  chain.sendAt(10s, 0, 1, ByteWriter().padTo(4000));
  after(chain.nodes.Get(0), 3s, [&] { chain.ports[0].broadcast(ByteWriter().u8(0)); });  // no offer
  attachNs3();

  Words fate;
  for (const Json& action : select(simulate(watch, 12), {{"event", "action"}})) {
    if (action["name"] == "txfail") continue;
    CHECK(action["fields"]["size"] == 4000);
    fate.push_back(action["fields"].value("reason", action["name"]));
  }
  CHECK(fate == Words{"offer", "deliver", "offer", "arp", "offer", "retry_limit"});
}

TEST_CASE("a packet that is offered again and again is delivered only for the offer that got a route") {
  Watch watch;
  Chain chain(2, examples::Routing::Olsr);
  const auto node = chain.nodes.Get(0);
  const auto socket = ns3::Socket::CreateSocket(node, ns3::UdpSocketFactory::GetTypeId());
  const auto packet = ns3::Create<ns3::Packet>(40);
  const ns3::InetSocketAddress to(examples::addressOf(chain.nodes.Get(1)), kPort);
  for (const auto time : {1ms, 2ms, 8500ms}) after(node, time, [&] { socket->SendTo(packet->Copy(), 0, to); });
  attachNs3();

  const Json tally = replay({"routing", "--set", "DELIVERY_TIME=10s"}, simulate(watch, 20)).at("flows_delivered");
  CHECK(tally["pass"] == 1);
  CHECK(tally["fail"] == 2);
}

TEST_CASE("routes and deliveries can each be turned off") {
  const auto names = [](const std::string& option) {
    std::set<std::string> found;
    for (const Json& event : Watch({idleScenario()}, busyNetwork("aodv") + Words{"--duration=3", option}).events())
      if (event.value("name", "") == "route" || event.value("name", "") == "offer") found.insert(event["name"]);
    return found;
  };
  CHECK(names("--TermosRoutes=false") == std::set<std::string>{"offer"});
  CHECK(names("--TermosDeliveries=false") == std::set<std::string>{"route"});

  Watch watch;
  Chain chain(2, examples::Routing::Aodv);
  chain.sendAt(500ms, 0, 1, ByteWriter().u8(0));
  attachNs3({.routes = false, .deliveries = false});
  const Events events = simulate(watch, 2);
  CHECK(select(events, {{"name", "data"}}).size() == 2);
  CHECK(select(events, {{"name", "route"}}).empty());
  CHECK(select(events, {{"event", "action"}}).empty());
}

TEST_CASE("the published links are those that the range gives on the published positions") {
  std::map<int, Json> places;
  std::set<std::pair<int, int>> links;
  int changes = 0;
  const auto endsOf = [](const Json& link) -> std::pair<int, int> {
    return std::minmax(link["node"].get<int>(), link["peer"].get<int>());
  };
  Json now = 0;
  for (const Json& event : Watch({idleScenario()}, busyNetwork("olsr") + Words{"--flows=0"}).events()) {
    if (std::exchange(now, event["t"]) != event["t"] && event["event"] == "position") {
      for (const auto& [a, at] : places) {
        for (const auto& [b, other] : places) {
          const double apart = std::hypot(at["x"].get<double>() - other["x"].get<double>(),
                                          at["y"].get<double>() - other["y"].get<double>());
          if (a < b) REQUIRE(links.contains({a, b}) == (apart <= 200));
        }
      }
    }
    if (event["event"] == "position") places[event["node"].get<int>()] = event;
    if (event["event"] == "link") links.insert(endsOf(event));
    if (event["event"] == "unlink") changes += static_cast<int>(links.erase(endsOf(event)));
  }
  CHECK(changes > 10);
}

TEST_CASE("applications publish tables and links of their own") {
  Watch watch;
  Chain chain(2, examples::Routing::None);
  const auto a = chain.nodes.Get(0);
  const auto b = chain.nodes.Get(1);
  Ns3Source& source = attachNs3();
  after(a, 1s, [&] {
    source.put(a, "lease", "printer", {{"holder", source.id(b)}});
    source.link(a, b, "wire");
  });
  after(a, 2s, [&] {
    source.erase(a, "lease", "printer");
    source.unlink(a, b);
  });

  const Events events = simulate(watch, 3);
  CHECK(select(events, {{"t", 1}, {"event", "put"}, {"key", "printer"}, {"fields", {{"holder", 1}}}}).size() == 1);
  CHECK(select(events, {{"t", 1}, {"event", "link"}, {"peer", 1}, {"label", "wire"}}).size() == 1);
  CHECK(select(events, {{"t", 2}, {"event", "erase"}, {"name", "lease"}}).size() == 1);
  CHECK(select(events, {{"t", 2}, {"event", "unlink"}}).size() == 1);
}

}  // namespace
}  // namespace termos::testing
