#pragma once

#include <termos/client.h>
#include <termos/ip_address.h>

#include <ns3/address.h>

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>

namespace termos {

/// Simulator::Now()
client::Time simulatorTime();

/// How each node, given by its ns-3 number or by an address, appears in events.
class NodeDirectory {
 public:
  struct Entry {
    std::string name;  ///< Empty: its number serves.
    bool hidden = false;
    bool ownsPosition = true;
    std::uint32_t life = 0;                    ///< Rises each time that the node comes out of hiding.
    IpAddress firstAddress;                    ///< Of IPv4, or else a global one of IPv6.
    std::optional<client::Position> position;  ///< At the last sample.
  };

  Entry& operator[](std::uint32_t node) {
    if (node >= entries_.size()) entries_.resize(node + 1);
    return entries_[node];
  }

  client::Node id(std::uint32_t node) {
    const std::string& name = (*this)[node].name;
    return name.empty() ? client::Node(node) : client::Node(name);
  }

  /// The owner of an address, or else the address as text.
  client::Node idAt(const IpAddress& address);
  /// The owner, or else a missing value.
  client::Node ownerOf(const IpAddress& address);
  /// Whether a node has this address, and before all its others.
  bool isFirstAddress(const IpAddress& address);
  /// The owner of a device's address, or a missing value.
  client::Node idAt(const ns3::Address& device);

  /// Addresses may have been assigned: the next unknown one is searched for again.
  void allowSearch() { searched_ = false; }

 private:
  std::optional<std::uint32_t> findOwner(const IpAddress& address);
  void search();
  template <typename Ip>
  void noteAddresses(std::uint32_t node);

  std::deque<Entry> entries_;  // ids point into these, so they must not move
  std::unordered_map<IpAddress, std::uint32_t> ipOwners_;
  std::map<ns3::Address, std::uint32_t> deviceOwners_;
  std::unordered_map<IpAddress, std::string> unowned_;
  bool searched_ = false;
};

}  // namespace termos
