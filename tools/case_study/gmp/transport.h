#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "gmp/host.h"

namespace termos::gmp {

/// The layer under the membership protocol: it delivers a message to any node that radio hops can reach, at most once.
/// Hellos spread where the nodes are; the sender picks a route from that, and repeats until it is acknowledged.
class Transport {
 public:
  using Receiver = std::function<void(const Message& message, NodeId from)>;

  Transport(NodeId self, const Settings& settings, Host& host, Receiver receiver);

  /// Keeps it, unless it is old news.
  void learn(const Sighting& sighting);
  /// Of the last few rounds.
  std::vector<Sighting> sightings() const;
  std::optional<Sighting> sightingOf(NodeId node) const;

  /// A message to this node itself arrives too, but not during the call.
  void send(const Message& message, NodeId to);
  void receive(const Packet& packet);

 private:
  void attempt(Packet packet, NodeId to, int triesLeft);
  void deliver(const Message& message, NodeId from, std::uint32_t serial);

  NodeId self_;
  Settings settings_;
  Host& host_;
  Receiver receiver_;
  std::map<NodeId, Sighting> sightings_;
  std::uint32_t nextSerial_ = 0;
  std::set<std::uint32_t> unacknowledged_;
  std::set<std::pair<NodeId, std::uint32_t>> delivered_;  ///< While repeats may still come.
};

}  // namespace termos::gmp
