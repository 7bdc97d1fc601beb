#include "traces/captures/recent.h"

#include <cstring>

#include "core/value.h"

namespace termos {

std::uint64_t hashOfBytes(ByteReader bytes) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.left()});
}

std::uint64_t hashOfAddress(const IpAddress& address) {
  std::array<std::uint64_t, 2> halves{};
  std::memcpy(halves.data(), address.bytes().data(), sizeof halves);
  return mixHash(mixHash(address.bits(), halves[0]), halves[1]);
}

std::uint64_t hashOfDatagram(const IpPacket& packet) {
  constexpr std::uint8_t kTcpProtocol = 6;
  const IpHeader& header = packet.header;
  std::uint64_t hash = mixHash(hashOfAddress(header.source), hashOfAddress(header.destination));
  hash = mixHash(hash, std::uint64_t{header.identification} << 8U | header.protocol);
  ByteReader bytes = packet.payload;
  if (header.protocol == kUdpProtocol || header.protocol == kTcpProtocol) {
    hash = mixHash(hash, hashOfBytes(bytes.takeUpTo(header.protocol == kUdpProtocol ? 6 : 16)));
    bytes.takeUpTo(2);
  }
  return mixHash(hash, hashOfBytes(bytes));
}

}  // namespace termos
