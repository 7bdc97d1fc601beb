#pragma once

// A small ns-3 simulation in the test's own process.

#include <doctest/doctest.h>
#include <termos/ns3.h>

#include <ns3/constant-position-mobility-model.h>
#include <ns3/simulator.h>

#include <deque>

#include "network.h"
#include "watched.h"

namespace termos::testing {

using examples::after;
using examples::ByteWriter;

inline constexpr std::uint16_t kPort = 5000;

/// Nodes that each reach only the one before and the one after.
struct Chain {
  Chain(std::uint32_t length, examples::Routing routing) {
    nodes.Create(length);
    for (std::uint32_t i = 0; i < length; ++i) {
      const auto mobility = ns3::CreateObject<ns3::ConstantPositionMobilityModel>();
      mobility->SetPosition({i * 80.0, 0, 0});
      nodes.Get(i)->AggregateObject(mobility);
    }
    examples::installNetwork(nodes, examples::Radio::Wifi80211b, 100, routing);
    for (std::uint32_t i = 0; i < length; ++i) ports.emplace_back(nodes.Get(i), kPort);
  }

  void sendAt(client::Time time, std::uint32_t from, std::uint32_t to, const ByteWriter& payload) {
    after(nodes.Get(from), time, [=, this] { ports[from].send(payload, examples::addressOf(nodes.Get(to))); });
  }

  void moveAwayAt(client::Time time, std::uint32_t node) {
    after(nodes.Get(node), time, [=, this] {
      nodes.Get(node)->GetObject<ns3::MobilityModel>()->SetPosition({0, 5000, 0});
    });
  }

  ns3::NodeContainer nodes;
  std::deque<examples::UdpPort> ports;
};

inline Events simulate(Watch& watch, std::optional<double> seconds) {
  if (seconds) ns3::Simulator::Stop(ns3::Seconds(*seconds));
  ns3::Simulator::Run();
  ns3::Simulator::Destroy();
  watch.finish();
  REQUIRE_MESSAGE(watch.result.status == 0, watch.result.err);
  return watch.events();
}

}  // namespace termos::testing
