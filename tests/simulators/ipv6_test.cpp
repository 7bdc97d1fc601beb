#include <doctest/doctest.h>
#include <termos/ns3.h>

#include <ns3/inet6-socket-address.h>
#include <ns3/internet-stack-helper.h>
#include <ns3/ipv6-address-helper.h>
#include <ns3/ipv6-list-routing-helper.h>
#include <ns3/ipv6-static-routing-helper.h>
#include <ns3/ripng-helper.h>
#include <ns3/simple-net-device-helper.h>
#include <ns3/sixlowpan-helper.h>
#include <ns3/udp-socket-factory.h>

#include <map>
#include <set>

#include "chain.h"

namespace termos::testing {
namespace {

using namespace std::chrono_literals;

enum class Wire : std::uint8_t { Plain, SixLowPan };

/// Three nodes in a line, with only IPv6, routed by RIPng. The two wires are fd00:1::/64 and fd00:2::/64.
struct RipngLine {
  explicit RipngLine(Wire wire = Wire::Plain) {
    nodes.Create(3);
    ns3::Ipv6ListRoutingHelper routing;
    routing.Add(ns3::RipNgHelper(), 0);
    routing.Add(ns3::Ipv6StaticRoutingHelper(), 5);
    ns3::InternetStackHelper internet;
    internet.SetIpv4StackInstall(false);
    internet.SetRoutingHelper(routing);
    internet.Install(nodes);
    for (const std::uint32_t far : {1, 2}) {
      ns3::NetDeviceContainer devices = ns3::SimpleNetDeviceHelper().Install({nodes.Get(far - 1), nodes.Get(far)});
      for (const std::uint32_t end : {0, 1}) devices.Get(end)->SetMtu(wire == Wire::Plain ? 1500 : 127);
      if (wire == Wire::SixLowPan) devices = ns3::SixLowPanHelper().Install(devices);
      auto interfaces = ns3::Ipv6AddressHelper(far == 1 ? "fd00:1::" : "fd00:2::", ns3::Ipv6Prefix(64)).Assign(devices);
      for (const std::uint32_t end : {0, 1}) interfaces.SetForwarding(end, true);
      middle = interfaces.GetAddress(0, 1);
      last = interfaces.GetAddress(1, 1);
    }
    for (std::uint32_t i = 0; i < 3; ++i) {
      sockets.push_back(ns3::Socket::CreateSocket(nodes.Get(i), ns3::UdpSocketFactory::GetTypeId()));
      sockets.back()->Bind(ns3::Inet6SocketAddress(ns3::Ipv6Address::GetAny(), kPort));
    }
  }

  /// From the first node.
  void sendAt(client::Time time, const ns3::Ipv6Address& to, std::uint32_t size) {
    after(nodes.Get(0), time,
          [=, this] { sockets[0]->SendTo(ns3::Create<ns3::Packet>(size), 0, ns3::Inet6SocketAddress(to, kPort)); });
  }

  ns3::NodeContainer nodes;
  std::vector<ns3::Ptr<ns3::Socket>> sockets;
  ns3::Ipv6Address middle;
  ns3::Ipv6Address last;
};

/// What jq makes of each event, one after another.
std::string queryEach(const Events& events, const std::string& filter) {
  return query(Json(events).dump(), "map(" + filter + ")");
}

TEST_CASE("a datagram of IPv6 is one message on each hop, whole or in fragments of IPv6 or of 6LoWPAN") {
  Wire wire = Wire::Plain;
  std::uint32_t size = 20;
  SUBCASE("whole") {}
  SUBCASE("in fragments") { size = 4000; }
  SUBCASE("over 6LoWPAN") { wire = Wire::SixLowPan; }
  SUBCASE("in fragments of 6LoWPAN") {
    wire = Wire::SixLowPan;
    size = 600;
  }
  Watch watch;
  RipngLine line(wire);
  line.sendAt(20s, line.last, size);
  attachNs3();

  const Events events = simulate(watch, 22);
  const Events data = select(events, {{"name", "data"}});  // neighbour discovery is not among them
  CHECK(queryEach(data, "[.event, .node, .peer, .fields.ttl]") ==
        R"([["send",0,null,64],["receive",1,0,64],["send",1,null,63],["receive",2,1,63]])");
  REQUIRE(data.size() == 4);
  CHECK(data[0]["id"] == data[1]["id"]);
  CHECK(data[1]["id"] != data[2]["id"]);
  CHECK(data[2]["id"] == data[3]["id"]);
  const Json uid = data[0]["fields"]["uid"];
  for (const Json& hop : data)
    CHECK(Json{hop["fields"]["src"], hop["fields"]["dst"], hop["fields"]["uid"]} == Json{0, 2, uid});
  const Events actions =
      select(lacking(events, {"serial"}), {{"fields", {{"src", 0}, {"dst", 2}, {"uid", uid}, {"size", size}}}});
  CHECK(queryEach(actions, "[.name, .node]") == R"([["offer",0],["deliver",2]])");
}

TEST_CASE("a multicast that IPv6 forwards is not taken for a message of its source") {
  Watch watch;
  RipngLine line;
  const auto routesOf = [&](std::uint32_t node) {
    return ns3::Ipv6StaticRoutingHelper().GetStaticRouting(line.nodes.Get(node)->GetObject<ns3::Ipv6>());
  };
  routesOf(0)->AddHostRouteTo("ff05::7", 1);
  routesOf(1)->AddMulticastRoute(ns3::Ipv6Address::GetAny(), "ff05::7", 1, {2});
  line.sendAt(5s, "ff05::7", 9);
  attachNs3();

  CHECK(queryEach(select(simulate(watch, 6), {{"name", "data"}}), "[.node, .peer, has(\"id\"), .fields.broadcast]") ==
        "[[0,null,true,true],[1,0,true,true],[2,null,false,true]]");
}

TEST_CASE("RIPng's messages and routes are published") {
  Watch watch;
  RipngLine line;
  after(line.nodes.Get(1), 20s, [&] { line.nodes.Get(1)->GetObject<ns3::Ipv6>()->SetDown(2); });
  attachNs3();

  const Events events = simulate(watch, 30);
  std::map<Json, Json> sends;
  for (const Json& send : select(events, {{"event", "send"}})) REQUIRE(sends.emplace(send["id"], send).second);
  std::set<std::string> names;
  for (const Json& receive : select(events, {{"event", "receive"}})) {
    const Json& send = sends.at(receive["id"]);
    REQUIRE(send["node"] == receive["peer"]);
    REQUIRE(lacking({send}, {"interface"})[0]["fields"] == lacking({receive}, {"interface"})[0]["fields"]);
    names.insert(receive["name"]);
  }
  CHECK(names == std::set<std::string>{"ripng_request", "ripng_update"});

  const Events rows = select(events, {{"node", 0}, {"name", "route"}, {"key", "fd00:2::/64"}});
  REQUIRE(queryEach(rows, "[.event, .fields.next, .fields.metric]") == R"([["put",1,2],["erase",null,null]])");
  for (const auto& [row, metric] : {std::pair(rows[0], 1), std::pair(rows[1], 16)}) {
    const Events heard = select(events, {{"t", row["t"]}, {"event", "receive"}, {"node", 0}, {"name", "ripng_update"}});
    CHECK_CONTAINS(queryEach(heard, "[.fields.prefix, .fields.metric, .fields.next]"),
                   R"(["fd00:2::/64",)" + std::to_string(metric) + ",1]");
  }
}

TEST_CASE("a user's protocol over IPv6 has its decoder, its routes and its packets without a route") {
  Watch watch;
  RipngLine line;
  line.sendAt(20s, line.last, 9);
  line.sendAt(21s, "fd09::1", 5);
  Ns3Source& source = attachNs3();
  source.decodeUdp(kPort, Reach::Routed, [](Datagram& datagram) {
    datagram.message("parcel", {{"size", datagram.payload().left()}, {"for", datagram.destination()}});
  });
  source.readRoutes([&](const auto& node) {
    if (node->GetId() != 0) return std::vector<Route>();
    return std::vector<Route>{{line.last, line.middle}, {ns3::Ipv6Address::GetAny(), line.middle, {}, {}, 0}};
  });

  const Events events = simulate(watch, 22);
  CHECK(queryEach(select(events, {{"name", "parcel"}, {"event", "receive"}}), "[.node, .fields.size, .fields.for]") ==
        "[[1,9,2],[2,9,2]]");
  CHECK(queryEach(select(events, {{"name", "route"}}), "[.key, .fields.next]") == R"([["::/0",1],[2,1]])");
  CHECK(queryEach(select(events, {{"t", 21}, {"event", "action"}}), "[.name, .fields.dst, .fields.reason]") ==
        R"([["offer","fd09::1",null],["drop","fd09::1","no_route"]])");
}

}  // namespace
}  // namespace termos::testing
