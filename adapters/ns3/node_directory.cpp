#include "node_directory.h"

#include <ns3/node-list.h>
#include <ns3/node.h>
#include <ns3/simulator.h>

#include "ip_versions.h"

namespace termos {

client::Time simulatorTime() { return client::Time(ns3::Simulator::Now().GetNanoSeconds()); }

std::optional<std::uint32_t> NodeDirectory::findOwner(const IpAddress& address) {
  if (address.isMulticast()) return std::nullopt;
  if (!searched_ && ipOwners_.count(address) == 0) search();
  const auto owner = ipOwners_.find(address);
  return owner == ipOwners_.end() ? std::nullopt : std::optional(owner->second);
}

client::Node NodeDirectory::ownerOf(const IpAddress& address) {
  const auto owner = findOwner(address);
  return owner ? id(*owner) : client::Node();
}

bool NodeDirectory::isFirstAddress(const IpAddress& address) {
  const auto owner = findOwner(address);
  return owner && (*this)[*owner].firstAddress == address;
}

client::Node NodeDirectory::idAt(const IpAddress& address) {
  if (const auto owner = findOwner(address)) return id(*owner);
  std::string& text = unowned_[address];
  if (text.empty()) text = address.text();
  return text;
}

client::Node NodeDirectory::idAt(const ns3::Address& device) {
  if (!searched_ && deviceOwners_.count(device) == 0) search();
  const auto owner = deviceOwners_.find(device);
  return owner == deviceOwners_.end() ? client::Node() : id(owner->second);
}

template <typename Ip>
void NodeDirectory::noteAddresses(std::uint32_t node) {
  const auto ip = ns3::NodeList::GetNode(node)->GetObject<Ip>();
  if (!ip) return;
  IpAddress& first = (*this)[node].firstAddress;
  for (std::uint32_t interface = kLoopbackInterface + 1; interface < ip->GetNInterfaces(); ++interface) {
    for (std::uint32_t i = 0; i < ip->GetNAddresses(interface); ++i) {
      const IpAddress address = addressOn(*ip, interface, i);
      ipOwners_[address] = node;
      if (first.isUnspecified() && (address.isV4() || !address.isLinkLocal())) first = address;
    }
  }
}

void NodeDirectory::search() {
  searched_ = true;
  for (std::uint32_t number = 0; number < ns3::NodeList::GetNNodes(); ++number) {
    const auto node = ns3::NodeList::GetNode(number);
    for (std::uint32_t i = 0; i < node->GetNDevices(); ++i) deviceOwners_[node->GetDevice(i)->GetAddress()] = number;
    noteAddresses<ns3::Ipv4>(number);
    noteAddresses<ns3::Ipv6>(number);
  }
}

}  // namespace termos
