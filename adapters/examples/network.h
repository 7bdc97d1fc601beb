#pragma once

// The network that the examples share. ns-3's Wi-Fi and Internet headers are slow to compile, and stay in network.cpp.

#include <termos/datagram.h>

#include <ns3/ipv4-address.h>
#include <ns3/node-container.h>
#include <ns3/socket.h>

#include <cstdint>
#include <functional>
#include <vector>

namespace termos::examples {

using NodePtr = ns3::Ptr<ns3::Node>;

enum class Radio : std::uint8_t {
  Wifi80211b,  ///< 2 Mbit/s
  Wifi80211p,  ///< 6 Mbit/s
};
enum class Routing : std::uint8_t { None, Aodv, Olsr, Dsdv };

/// Gives the nodes IPv4 with this routing, unless they have it.
void installInternet(const ns3::NodeContainer& nodes, Routing routing);

/// Gives the nodes ad-hoc Wi-Fi that reaches exactly `range` metres, and IPv4 addresses in one subnet. A further call
/// gives them a further radio, on a channel and in a subnet of its own.
void installNetwork(const ns3::NodeContainer& nodes, Radio radio, double range, Routing routing = Routing::None);

ns3::Ipv4Address addressOf(const NodePtr& node);

/// Calls `action` after `delay`, as an event of that node.
void after(const NodePtr& node, client::Time delay, std::function<void()> action);

/// Writes numbers in network byte order, for ByteReader.
class ByteWriter {
 public:
  ByteWriter& u8(std::uint64_t value) { return number(value, 1); }
  ByteWriter& u16(std::uint64_t value) { return number(value, 2); }
  ByteWriter& u32(std::uint64_t value) { return number(value, 4); }
  ByteWriter& u64(std::uint64_t value) { return number(value, 8); }
  ByteWriter& padTo(std::size_t size);
  const std::vector<std::uint8_t>& bytes() const { return bytes_; }

 private:
  ByteWriter& number(std::uint64_t value, unsigned size);

  std::vector<std::uint8_t> bytes_;
};

/// A UDP socket that talks to the same port on other nodes.
class UdpPort {
 public:
  using Handler = std::function<void(ByteReader payload, ns3::Ipv4Address from)>;

  UdpPort(const NodePtr& node, std::uint16_t port, Handler handler = {});
  UdpPort(const UdpPort&) = delete;
  UdpPort& operator=(const UdpPort&) = delete;
  ~UdpPort() = default;

  void send(const ByteWriter& payload, ns3::Ipv4Address to);
  void broadcast(const ByteWriter& payload) { send(payload, ns3::Ipv4Address::GetBroadcast()); }

 private:
  void drain(ns3::Ptr<ns3::Socket> socket);

  std::uint16_t port_;
  Handler handler_;
  ns3::Ptr<ns3::Socket> socket_;
};

/// For main(): an exception becomes a line on standard error and exit status 1.
int reportingErrors(const char* program, const std::function<void()>& body);

}  // namespace termos::examples
