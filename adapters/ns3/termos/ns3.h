#pragma once

#include <termos/client.h>
#include <termos/datagram.h>
#include <termos/route.h>

#include <ns3/node.h>

#include <chrono>
#include <memory>
#include <string>
#include <vector>

namespace termos {

struct Ns3Options {
  std::string name = "ns3";           ///< Of this source.
  std::vector<std::string> siblings;  ///< Other sources that the monitor must wait for.
  /// How often the nodes that have moved are published.
  client::Time positionPeriod = std::chrono::milliseconds(100);
  // ns-3's global values TermosRoutes and TermosDeliveries turn these off too: --TermosRoutes=false.
  bool routes = true;      ///< Whether the table `route` is published.
  bool deliveries = true;  ///< Whether the actions `offer`, `deliver` and `drop` are.
};

/// An ns-3 simulation as a source of events, which all happen at Simulator::Now(). Unless the simulation is attached
/// and TERMOS_ENDPOINT is set, nothing is hooked, scheduled or published.
class Ns3Source {
 public:
  using NodePtr = ns3::Ptr<ns3::Node>;

  Ns3Source(const Ns3Source&) = delete;
  Ns3Source& operator=(const Ns3Source&) = delete;
  ~Ns3Source();

  /// Whether events go anywhere: test it to skip the work of gathering them.
  explicit operator bool() const;

  /// Decodes the UDP datagrams to or from a port, in place of any earlier decoder for it.
  void decodeUdp(std::uint16_t port, Reach reach, Decoder decoder);
  /// Publishes what `reader` gives for each node with IP as its table `route`, in place of the stock protocols'.
  /// It is asked after each datagram that the node takes in or originates, and in each position period.
  void readRoutes(RouteReader reader);
  /// Publishes a link between each two nodes that are at most this far apart, in each position period.
  void linkWithin(double metres);

  void action(const NodePtr& node, std::string_view name, client::Fields fields = {});
  /// Merges these into the node's attributes.
  void attributes(const NodePtr& node, client::Fields attributes);
  /// Replaces or removes a row of one of the node's tables.
  void put(const NodePtr& node, std::string_view table, client::Value key, client::Fields fields = {});
  void erase(const NodePtr& node, std::string_view table, client::Value key);
  /// For links that distance doesn't decide, such as wires.
  void link(const NodePtr& node, const NodePtr& peer, std::string_view label = "link");
  void unlink(const NodePtr& node, const NodePtr& peer);
  /// For messages that don't travel over IP, or that a layer above it hands on.
  void send(const NodePtr& node, std::string_view name, client::Value id = {}, client::Node nextHop = {},
            client::Fields fields = {});
  void receive(const NodePtr& node, std::string_view name, client::Value id = {}, client::Node lastHop = {},
               client::Fields fields = {});

  /// The node's id in events: its number, unless it was renamed.
  client::Node id(const NodePtr& node);
  /// Call it before anything is published about the node.
  void rename(const NodePtr& node, std::string id);
  /// Publishes nothing about the node from now on.
  void hide(const NodePtr& node);
  /// Publishes what the node does, under the id by which another source publishes where it is.
  void share(const NodePtr& node, std::string id);

  /// Tells the monitor that the simulation broke off, so that the run cannot count as clean.
  void abandon(std::string_view why) noexcept;

 private:
  friend Ns3Source& ns3Source();
  friend Ns3Source& attachNs3(const Ns3Options& options);
  class Taps;

  Ns3Source();
  void end();

  std::unique_ptr<Taps> taps_;
};

/// Publishes every node's position and routes, every IP send and receive, the fate of applications' packets, Wi-Fi's
/// failed transmissions and OLSR's state, until Simulator::Destroy(). Call it once, anywhere before Simulator::Run().
/// If the monitor is lost, Run() throws client::Error. A monitor checks one simulation: a further one in the same
/// process is told so on standard error.
Ns3Source& attachNs3(const Ns3Options& options = {});

/// The same object, for applications. Like ns-3's Simulator, there is one in a process.
Ns3Source& ns3Source();

}  // namespace termos
