#pragma once

#include <absl/container/flat_hash_map.h>
#include <termos/ip_packet.h>

#include "core/time.h"

namespace termos {

/// How far `later` lies after `earlier`, without overflow.
inline std::uint64_t timeBetween(Time earlier, Time later) {
  return static_cast<std::uint64_t>(later) - static_cast<std::uint64_t>(earlier);
}

/// What is known of the packets of the last 10 to 20 seconds, by a hash of their bytes.
template <typename Entry>
class RecentPackets {
 public:
  /// Time never decreases. A new entry is value-initialised. It stays where it is until the next call.
  Entry& at(std::uint64_t hash, Time now) {
    constexpr std::uint64_t kKept = 10 * kSecond;
    if (timeBetween(turned_, now) > kKept) {
      if (timeBetween(turned_, now) > 2 * kKept) current_.clear();
      earlier_ = std::exchange(current_, {});
      current_.reserve(earlier_.size());
      turned_ = now;
    }
    const auto [entry, isNew] = current_.try_emplace(hash);
    if (const auto old = isNew ? earlier_.find(hash) : earlier_.end(); old != earlier_.end())
      entry->second = std::move(old->second);
    return entry->second;
  }

 private:
  absl::flat_hash_map<std::uint64_t, Entry> current_;
  absl::flat_hash_map<std::uint64_t, Entry> earlier_;
  Time turned_ = kBeforeAll;
};

std::uint64_t hashOfBytes(ByteReader bytes);
std::uint64_t hashOfAddress(const IpAddress& address);
/// The same on every hop. It leaves out the checksums, which a sender's capture may show before they are filled in.
std::uint64_t hashOfDatagram(const IpPacket& packet);

struct IpAddressHash {
  std::size_t operator()(const IpAddress& address) const { return hashOfAddress(address); }
};

}  // namespace termos
