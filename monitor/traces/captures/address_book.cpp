#include "traces/captures/address_book.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"

namespace termos {

bool isFirstHop(const IpPacket& packet, const PortDecoders& decoders) {
  const IpHeader& header = packet.header;
  if (header.ttl == 64 || header.ttl == 128 || header.ttl == 255 || header.source.isLinkLocal()) return true;
  const bool toAll =
      header.destination.isMulticast() || (header.destination.isV4() && header.destination.bytes()[3] == 255);
  const std::optional<UdpPacket> udp = toAll ? readUdpPacket(packet) : std::nullopt;
  const PortDecoder* decoder = udp ? decoders.find(*udp) : nullptr;
  return decoder != nullptr && decoder->reach == Reach::OneHop;
}

AddressBook::AddressBook(std::span<const CaptureFile> files, const NodeNames* names, Symbols& symbols)
    : symbols_(symbols), nodesOfFiles_(files.size(), NodeId::None) {
  const std::vector<CaptureOwner> owners = nodesOfCaptures(files);
  std::map<std::string, std::size_t> firsts;
  for (const CaptureOwner& owner : owners) {
    const std::string renamed = names != nullptr ? names->idOf(owner.node) : owner.node;
    files_.push_back({owner.node, renamed, firsts.try_emplace(renamed, files_.size()).first->second});
  }
  numberInterfaces(files, owners);
  if (names == nullptr) return;
  for (const auto& [written, name] : names->table) {
    if (const std::optional<Mac> mac = parseMac(written)) givenMacs_[*mac] = names->idOf(name);
    if (const std::optional<IpAddress> address = IpAddress::parse(written))
      givenAddresses_[*address] = names->idOf(name);
  }
}

/// From 1, as ns-3 numbers IP interfaces. Its numbers of devices count the loopback device too, wherever that stands.
void AddressBook::numberInterfaces(std::span<const CaptureFile> files, const std::vector<CaptureOwner>& owners) {
  std::map<std::tuple<std::string, std::int64_t, std::string>, std::size_t> inOrder;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const auto [other, isNew] = inOrder.try_emplace({files_[i].renamed, owners[i].place, owners[i].node}, i);
    if (isNew) continue;
    throw Error(
        fmt::format("{} and {} are both named as captures of one interface of node {}; are they of different runs?",
                    files[other->second].path, files[i].path, owners[i].node));
  }
  std::map<std::size_t, std::uint32_t> counts;
  for (const auto& [order, i] : inOrder) {
    files_[i].interface = owners[i].atIpLayer ? static_cast<std::uint32_t>(owners[i].place) : ++counts[files_[i].first];
  }
}

void AddressBook::learnFrom(const LinkFrame& frame, const IpPacket* packet, const PortDecoders& decoders) {
  if (packet != nullptr) {
    if (frame.source != Mac::None && isFirstHop(*packet, decoders)) claim(packet->header.source, {frame.source});
    return;
  }
  ByteReader arp = frame.payload;
  arp.skip(2);
  if (arp.u32() != 0x0800'06'04) return;  // IPv4, and the sizes of the two addresses.
  arp.skip(2);
  const Mac mac = readMac(arp);
  claim(IpAddress::read(arp, IpAddress::Version::V4), {mac, Evidence::Arp});
}

void AddressBook::claim(const IpAddress& address, Claim claim) {
  if (address.isUnspecified() || claim.mac == Mac::None) return;
  const auto [known, isNew] = claims_.try_emplace(address, claim);
  if (!isNew && known->second.evidence >= claim.evidence) return;
  if (!isNew) std::erase(stations_[std::exchange(known->second, claim).mac].addresses, address);
  stations_[claim.mac].addresses.push_back(address);
}

NodeId AddressBook::nodeOfFile(std::size_t file) {
  NodeId& node = nodesOfFiles_[file];
  if (node == NodeId::None) node = symbols_.internNode(Value::text(files_[files_[file].first].name));
  return node;
}

IpAddress AddressBook::addressAt(std::size_t file, IpAddress::Version version) const {
  const auto station = stations_.find(files_[file].mac);
  const std::vector<IpAddress>& addresses =
      station == stations_.end() ? files_[file].addresses : station->second.addresses;
  const auto address = std::ranges::find(addresses, version, &IpAddress::version);
  return address == addresses.end() ? IpAddress() : *address;
}

const std::string* AddressBook::givenName(Mac mac) const {
  if (const auto given = givenMacs_.find(mac); given != givenMacs_.end()) return &given->second;
  const auto station = stations_.find(mac);
  if (station == stations_.end()) return nullptr;
  for (const IpAddress& address : station->second.addresses) {
    if (const auto given = givenAddresses_.find(address); given != givenAddresses_.end()) return &given->second;
  }
  return nullptr;
}

bool AddressBook::isGiven(Mac mac, std::size_t file) const {
  const std::string* name = givenName(mac);
  return name != nullptr && *name == files_[file].renamed;
}

bool AddressBook::isGiven(const IpAddress& address, std::size_t file) const {
  const auto given = givenAddresses_.find(address);
  return given != givenAddresses_.end() && given->second == files_[file].renamed;
}

void AddressBook::assign(Mac mac, std::size_t file) {
  Station& station = stations_[mac];
  if (station.file != kNoFile) return;
  files_[file].mac = ++files_[file].stations == 1 ? mac : Mac::None;
  station.file = file;
  station.node = NodeId::None;
  owners_.clear();
}

void AddressBook::assign(const IpAddress& address, std::size_t file) {
  if (!address.isUnspecified() && filesOfAddresses_.try_emplace(address, file).second) owners_.erase(address);
}

NodeId AddressBook::nodeCalled(const std::string& name) {
  const auto file = std::ranges::find(files_, name, &File::renamed);
  if (filesAreNodes_ && file != files_.end()) return nodeOfFile(static_cast<std::size_t>(file - files_.begin()));
  return symbols_.internNode(Value::text(name));
}

const AddressBook::Station& AddressBook::station(Mac mac) {
  Station& station = stations_[mac];
  if (station.node != NodeId::None) return station;
  const auto v4 = std::ranges::find_if(station.addresses, &IpAddress::isV4);
  const auto local = std::ranges::find_if(station.addresses, &IpAddress::isLinkLocal);
  if (station.file != kNoFile) {
    station.node = nodeOfFile(station.file);
  } else if (const std::string* name = givenName(mac)) {
    station.node = nodeCalled(*name);
  } else if (station.addresses.empty()) {
    station.node = symbols_.internNode(Value::text(macText(mac)));
  } else {
    const auto end = station.addresses.end();
    station.node = symbols_.internNode(Value::text((v4 != end      ? *v4
                                                    : local != end ? *local
                                                                   : station.addresses[0])
                                                       .text()));
  }
  station.interface = ++stationCounts_[station.node];
  return station;
}

std::size_t AddressBook::fileOf(Mac mac) const {
  const auto station = stations_.find(mac);
  return station == stations_.end() ? kNoFile : station->second.file;
}

NodeId AddressBook::ownerOf(const IpAddress& address) {
  if (const auto known = owners_.find(address); known != owners_.end()) return known->second;
  if (const auto given = givenAddresses_.find(address); given != givenAddresses_.end()) {
    return owners_[address] = nodeCalled(given->second);
  }
  if (const auto file = filesOfAddresses_.find(address); file != filesOfAddresses_.end()) {
    return owners_[address] = nodeOfFile(file->second);
  }
  const auto claim = claims_.find(address);
  return claim == claims_.end() ? NodeId::None : owners_[address] = station(claim->second.mac).node;
}

}  // namespace termos
