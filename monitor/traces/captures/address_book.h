#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_map.h>
#include <termos/decoding.h>

#include <map>
#include <string>
#include <vector>

#include "core/symbols.h"
#include "traces/captures/capture_files.h"
#include "traces/captures/link_layers.h"
#include "traces/captures/recent.h"
#include "traces/mapping/node_names.h"

namespace termos {

/// Whether no router can have forwarded it yet: its TTL is one that systems begin with, or it stays on its link.
bool isFirstHop(const IpPacket& packet, const PortDecoders& decoders);

/// Which node has which link address and IP address, as far as the frames and the user have told.
class AddressBook {
 public:
  static constexpr std::size_t kNoFile = SIZE_MAX;

  /// An interface with a link address.
  struct Station {
    std::size_t file = kNoFile;  ///< The capture that was taken at it.
    std::vector<IpAddress> addresses;
    NodeId node = NodeId::None;  ///< Once it has been asked for.
    std::uint32_t interface = 0;
  };

  /// It interns nothing yet. Throws Error if two files are of one interface.
  AddressBook(std::span<const CaptureFile> files, const NodeNames* names, Symbols& symbols);

  /// `packet` is null for ARP.
  void learnFrom(const LinkFrame& frame, const IpPacket* packet, const PortDecoders& decoders);

  /// The first file of the same node.
  std::size_t firstFileOf(std::size_t file) const { return files_[file].first; }
  std::uint32_t interfaceOf(std::size_t file) const { return files_[file].interface; }
  NodeId nodeOfFile(std::size_t file);
  bool hasStation(std::size_t file) const { return files_[file].stations > 0; }
  /// As a capture of all of a host's interfaces has.
  bool hasSeveralStations(std::size_t file) const { return files_[file].stations > 1; }
  /// That of the capture's only station, in this version of IP. Empty if it isn't known.
  IpAddress addressAt(std::size_t file, IpAddress::Version version) const;

  /// Whether the user has said that the address is the file's node's.
  bool isGiven(Mac mac, std::size_t file) const;
  bool isGiven(const IpAddress& address, std::size_t file) const;
  void assign(Mac mac, std::size_t file);
  void assign(const IpAddress& address, std::size_t file);
  /// On a link without addresses of its own: this is one of the captured interface's.
  void placeAt(const IpAddress& address, std::size_t file) { files_[file].addresses.push_back(address); }
  /// From now on each file is its node's, so a name that the user gave to an address may mean that node.
  void takeFilesForNodes() { filesAreNodes_ = true; }

  /// With its node, which a station without a capture gets now: it is named after an address.
  const Station& station(Mac mac);
  std::size_t fileOf(Mac mac) const;
  /// None if no node is known to have it.
  NodeId ownerOf(const IpAddress& address);

 private:
  enum class Evidence : std::uint8_t { FirstHop, Arp };
  struct Claim {
    Mac mac = Mac::None;
    Evidence evidence = Evidence::FirstHop;
  };
  struct File {
    std::string name;     ///< Its stem, or ns-3's number.
    std::string renamed;  ///< What the user calls that.
    std::size_t first = 0;
    std::uint32_t interface = 0;
    std::size_t stations = 0;
    Mac mac = Mac::None;               ///< If it has one station.
    std::vector<IpAddress> addresses;  ///< If it has none.
  };

  void numberInterfaces(std::span<const CaptureFile> files, const std::vector<CaptureOwner>& owners);
  void claim(const IpAddress& address, Claim claim);
  const std::string* givenName(Mac mac) const;
  NodeId nodeCalled(const std::string& name);

  Symbols& symbols_;
  std::vector<File> files_;
  bool filesAreNodes_ = false;
  std::map<Mac, std::string> givenMacs_;
  std::map<IpAddress, std::string> givenAddresses_;
  absl::node_hash_map<Mac, Station> stations_;
  absl::flat_hash_map<IpAddress, Claim, IpAddressHash> claims_;
  absl::flat_hash_map<IpAddress, std::size_t, IpAddressHash> filesOfAddresses_;  ///< On links with no addresses.
  absl::flat_hash_map<IpAddress, NodeId, IpAddressHash> owners_;                 ///< Those that have been found.
  absl::flat_hash_map<NodeId, std::uint32_t> stationCounts_;
  std::vector<NodeId> nodesOfFiles_;
};

}  // namespace termos
