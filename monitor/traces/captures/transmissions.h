#pragma once

#include <absl/container/inlined_vector.h>

#include <functional>
#include <set>

#include "traces/captures/address_book.h"
#include "traces/captures/captured_datagram.h"
#include "traces/captures/frame_merge.h"
#include "traces/instant_batcher.h"

namespace termos {

/// What could not be made into events, or not for certain.
struct CaptureFlaws {
  std::size_t otherFrames = 0;
  std::size_t encryptedFrames = 0;
  std::size_t partialMessages = 0;  ///< Of a protocol with a decoder.
  std::size_t unsentReceives = 0;   ///< From a node with a capture, which lacks the frame.
  std::size_t earlyReceives = 0;
  std::uint64_t earliest = 0;  ///< Before its send, in nanoseconds.
  std::size_t earliestFile = 0;
  std::set<NodeId> uncaptured;
  std::optional<std::size_t> unaddressed;  ///< A file that has unicasts to nobody, and whose own address isn't known.
};

/// Turns frames into sends and receives, and pairs those by their bytes.
class CapturedTransmissions {
 public:
  /// With `ofNodes` each capture is one node's. Otherwise each frame is a send by its transmitter.
  CapturedTransmissions(AddressBook& book, Symbols& symbols, InstantBatcher& events, bool ofNodes, bool goesOnLearning);

  /// As far as the frame alone tells.
  bool isSend(const CapturedFrame& frame) const;
  void take(const CapturedFrame& frame);

  const CaptureFlaws& flaws() const { return flaws_; }

 private:
  /// One IP packet on one link.
  struct Hop {
    std::int64_t firstId = 0;  ///< Of its first message. 0 until it has been seen.
    std::int64_t uid = 0;
    Time time = 0;
    NodeId sender = NodeId::None;
    std::uint32_t file = 0;
    bool sent = false;
    std::uint16_t early = 0;  ///< Receives that came before any send.
  };
  struct LastAtNode {
    int ttl = -1;
    bool sent = false;
  };
  /// The packet that is being taken.
  struct Sight {
    const CapturedFrame& frame;
    const LinkFrame& link;
    const IpPacket& packet;
    std::uint64_t datagram = 0;  ///< Its hash on every hop.
    std::uint64_t hop = 0;
    bool broadcast = false;
  };

  void takePart(const CapturedFrame& frame, const LinkFrame& link);
  void takeOfNetwork(const Sight& sight);
  void takeOfNode(const Sight& sight);
  bool isRepeat(const Sight& sight);
  bool leavesNode(const Sight& sight, NodeId node);
  bool isForNode(const Sight& sight, NodeId node);
  void send(const Sight& sight, NodeId node, std::uint32_t interface);
  void receive(const Sight& sight, NodeId node, std::uint32_t interface);
  std::int64_t uidOf(const Sight& sight);
  /// Gives the number of messages.
  std::int64_t publish(const Sight& sight, Event event, const Hop& hop, std::uint32_t interface);
  NodeId nodeAt(const IpAddress& address);

  AddressBook& book_;
  Symbols& symbols_;
  InstantBatcher& events_;
  bool ofNodes_;
  bool goesOnLearning_;
  PortDecoders decoders_;
  DecodedNames names_{symbols_};
  RecentPackets<Hop> hops_;
  RecentPackets<std::optional<Time>> copies_;  ///< When a file last showed a frame.
  RecentPackets<LastAtNode> lastAtNodes_;
  /// By datagram and TTL: those that were sent and have yet to be forwarded. Equal bytes may be under way many times.
  RecentPackets<absl::InlinedVector<std::int64_t, 2>> underWay_;
  std::int64_t nextId_ = 1;
  std::int64_t nextUid_ = 1;
  CaptureFlaws flaws_;
};

}  // namespace termos
