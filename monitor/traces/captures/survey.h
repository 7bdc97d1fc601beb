#pragma once

// Whose capture is a file? Cooked and radiotap frames say whether they were sent. Of others, the sender's capture has
// a frame first, since sending takes time. And without promiscuous mode, every unicast is to or from the capture's
// node.

#include <absl/container/flat_hash_set.h>

#include <map>
#include <optional>
#include <set>

#include "traces/captures/address_book.h"
#include "traces/captures/frame_merge.h"

namespace termos {

/// A first look at captures, which fills the address book.
class CaptureSurvey {
 public:
  CaptureSurvey(AddressBook& book, std::size_t files) : book_(book), files_(files) {}

  void look(const CapturedFrame& frame);

  /// Whether the first file's frames say which way they went, and one transmitter sent them all.
  bool firstShowsOneSender() const;

  /// Tells the book which addresses are each file's own. If that is not clear for one, it says why, and tells nothing.
  std::optional<std::string> assignOwners(std::span<const CaptureFile> files);

 private:
  /// A link address or, on a link without those, an IP packet's source.
  struct Sender {
    Mac mac = Mac::None;
    IpAddress address;

    bool operator==(const Sender& other) const { return mac == other.mac && address == other.address; }
    bool operator<(const Sender& other) const { return std::tie(mac, address) < std::tie(other.mac, other.address); }
    std::string text() const { return mac != Mac::None ? macText(mac) : address.text(); }
  };
  struct SenderHash {
    std::size_t operator()(const Sender& sender) const {
      return mixHash(hashOfAddress(sender.address), indexOf(sender.mac));
    }
  };

  /// What one file shows of one sender's frames.
  struct Signs {
    std::size_t out = 0;
    std::size_t in = 0;
    std::size_t leads = 0;     ///< Another node's file had them later.
    std::size_t follows = 0;   ///< Or no later.
    std::size_t unicasts = 0;  ///< On Ethernet, to or from it.
    bool transmits = false;
    bool routes = false;     ///< It is the source of a routing protocol's packets, and so an address on this link.
    bool forwarded = false;  ///< This node passed its packets on.

    bool isLeader() const { return leads > 9 * follows; }
  };
  struct File {
    absl::flat_hash_map<Sender, Signs, SenderHash> senders;
    std::size_t unicasts = 0;
    bool isWifi = false;
    /// On a link without addresses, by destination: the packets that came from another node, less those that went on.
    std::map<IpAddress, std::int64_t> arrivals;
  };
  struct Sighting {
    std::size_t file = AddressBook::kNoFile;  ///< The first that had it.
    std::size_t lastFile = 0;
    Time time = 0;
    std::uint8_t ttl = 0;
    bool forwarded = false;
  };
  using Owners = std::map<Sender, std::size_t>;

  void lookAtPart(const CapturedFrame& frame, const LinkFrame& link);
  void compareTimes(const CapturedFrame& frame, const Sender& sender, std::uint64_t hash, const IpPacket* packet);
  bool sameNode(std::size_t a, std::size_t b) const { return book_.firstFileOf(a) == book_.firstFileOf(b); }

  bool showsWays(std::size_t file) const;
  std::vector<Sender> sendersOf(std::size_t file, const std::function<bool(const Sender&, const Signs&)>& fits) const;
  std::vector<Sender> ownSenders(std::size_t file, bool byTime) const;
  bool clocksAgreeWith(const Owners& owners) const;
  std::optional<std::string> findOwners(std::span<const CaptureFile> files, bool byTime, Owners& owners) const;
  void assignSinks(const Owners& owners);

  AddressBook& book_;
  PortDecoders decoders_;
  std::vector<File> files_;
  absl::flat_hash_set<Mac> sentInOwnFile_;
  RecentPackets<Sighting> sightings_;
};

}  // namespace termos
