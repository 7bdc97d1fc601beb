#pragma once

#include <memory>
#include <optional>
#include <string>

#include "traces/captures/pcap_reader.h"

namespace termos {

/// A capture's packets, which can be read twice: once to learn who is who, and then for their events.
class PacketStream {
 public:
  virtual ~PacketStream() = default;

  /// The packet's bytes last until the next call. It waits for Input::kPatience at most. Throws Error.
  virtual PacketArrival next(RawPacket& packet) = 0;
  /// Once only. Until then, a pipe ends early: after some megabytes, or a second after its first packet.
  virtual void rewind() = 0;
  /// Empty for a pipe.
  virtual std::optional<double> progress() const = 0;
};

/// Throws Error.
std::unique_ptr<PacketStream> openPackets(std::unique_ptr<Input> input);

}  // namespace termos
