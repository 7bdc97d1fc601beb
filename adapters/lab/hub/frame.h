#pragma once

#include <termos/decoding.h>

#include <memory>
#include <span>
#include <vector>

#include "core/arena.h"
#include "core/event.h"
#include "lab/hub/roster.h"

namespace termos::lab {

/// An Ethernet frame that a node has sent. Its send events and all its receive events share the fields of its messages.
struct Frame {
  struct Message {
    NameId name;
    std::int64_t id;  ///< No other message of the run has it.
    std::span<const Field> fields;
  };

  std::span<const std::uint8_t> bytes;
  Number addressee = 0;  ///< 0 for a broadcast or multicast.
  /// None for what only keeps the link going: ARP, neighbour discovery and reports of multicast groups.
  std::vector<Message> messages;
  /// If it asks which MAC address a node of the lab has: that node's IP address.
  IpAddress asksFor;
  Arena arena;
};

class FrameDecoder {
 public:
  FrameDecoder(const Roster& roster, Symbols& symbols) : roster_(roster), symbols_(symbols) {}

  std::shared_ptr<const Frame> decode(std::span<const std::uint8_t> bytes);

 private:
  class LabDatagram;

  void decodeIp(const IpPacket& packet, Frame& frame);
  void addMessage(Frame& frame, std::string_view name, client::Fields fields);
  void noteQuestion(const IpAddress& address, Frame& frame) const;

  const Roster& roster_;
  Symbols& symbols_;
  PortDecoders decoders_;
  std::int64_t messages_ = 0;
};

}  // namespace termos::lab
