#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <optional>

#include "traces/ns2/packet_line.h"

namespace termos {

/// Pairs sends with their receives. ns-2 keeps a packet's uid from hop to hop, and gives AODV's packets none, so a
/// receive belongs to its last hop's latest send with the same contents.
class Transmissions {
 public:
  /// Gives the send a new id.
  std::int64_t send(const PacketLine& packet, std::int64_t sender);
  std::optional<std::int64_t> find(const PacketLine& packet, std::int64_t sender) const;

 private:
  using Key = std::array<std::int64_t, 10>;
  static Key keyOf(const PacketLine& packet, std::int64_t sender);

  // Two generations, so that memory does not grow with the trace.
  absl::flat_hash_map<Key, std::int64_t> recent_;
  absl::flat_hash_map<Key, std::int64_t> older_;
  std::int64_t nextId_ = 1;
};

}  // namespace termos
