#include "traces/ns2/transmissions.h"

#include <utility>

namespace termos {

std::int64_t Transmissions::send(const PacketLine& packet, std::int64_t sender) {
  constexpr std::size_t kGeneration = 200'000;
  if (recent_.size() == kGeneration) older_ = std::exchange(recent_, {});
  return recent_[keyOf(packet, sender)] = nextId_++;
}

std::optional<std::int64_t> Transmissions::find(const PacketLine& packet, std::int64_t sender) const {
  const Key key = keyOf(packet, sender);
  if (const auto found = recent_.find(key); found != recent_.end()) return found->second;
  if (const auto found = older_.find(key); found != older_.end()) return found->second;
  return std::nullopt;
}

Transmissions::Key Transmissions::keyOf(const PacketLine& packet, std::int64_t sender) {
  const PacketLine::Aodv aodv = packet.aodv.value_or(PacketLine::Aodv());
  const std::int64_t kind = aodv.kind.empty() ? 0 : aodv.kind[2];  // The third letter tells the four apart.
  return {sender,    packet.uid,       packet.source, packet.destination, kind,
          aodv.hops, aodv.destination, aodv.id,       aodv.origin,        aodv.destinationSequence};
}

}  // namespace termos
