#include "node_directory.h"

#include <ns3/ipv4.h>
#include <ns3/node-list.h>
#include <ns3/node.h>
#include <ns3/simulator.h>

namespace termos {

client::Time simulatorTime() { return client::Time(ns3::Simulator::Now().GetNanoSeconds()); }

std::optional<std::uint32_t> NodeDirectory::findOwner(std::uint32_t address) {
  if (!searched_ && ipOwners_.count(address) == 0) search();
  const auto owner = ipOwners_.find(address);
  return owner == ipOwners_.end() ? std::nullopt : std::optional(owner->second);
}

client::Node NodeDirectory::ownerOf(const IpAddress& address) {
  const auto owner = address.isV4() ? findOwner(address.asV4()) : std::nullopt;
  return owner ? id(*owner) : client::Node();
}

bool NodeDirectory::isFirstAddress(std::uint32_t address) {
  const auto owner = findOwner(address);
  return owner && (*this)[*owner].firstAddress == address;
}

client::Node NodeDirectory::idAt(std::uint32_t address) {
  if (const auto owner = findOwner(address)) return id(*owner);
  std::string& text = unowned_[address];
  if (text.empty()) text = IpAddress::v4(address).text();
  return text;
}

client::Node NodeDirectory::idAt(const ns3::Address& device) {
  if (!searched_ && deviceOwners_.count(device) == 0) search();
  const auto owner = deviceOwners_.find(device);
  return owner == deviceOwners_.end() ? client::Node() : id(owner->second);
}

void NodeDirectory::search() {
  searched_ = true;
  for (std::uint32_t number = 0; number < ns3::NodeList::GetNNodes(); ++number) {
    const auto node = ns3::NodeList::GetNode(number);
    for (std::uint32_t i = 0; i < node->GetNDevices(); ++i) deviceOwners_[node->GetDevice(i)->GetAddress()] = number;
    const auto ip = node->GetObject<ns3::Ipv4>();
    if (!ip) continue;
    for (std::uint32_t interface = 1; interface < ip->GetNInterfaces(); ++interface) {  // 0 is the loopback
      for (std::uint32_t i = 0; i < ip->GetNAddresses(interface); ++i) {
        const std::uint32_t address = ip->GetAddress(interface, i).GetLocal().Get();
        ipOwners_[address] = number;
        if ((*this)[number].firstAddress == 0) (*this)[number].firstAddress = address;
      }
    }
  }
}

}  // namespace termos
