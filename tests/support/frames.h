#pragma once

// Packets and captures, byte by byte.

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace termos::testing::frames {

using Bytes = std::string;

enum LinkType : std::uint32_t {
  kEthernet = 1,
  kRawIp = 101,
  kWifi = 105,
  kCooked = 113,
  kRadiotap = 127,
  kLowPan = 230,
  kCooked2 = 276,
};
inline constexpr unsigned kAll = 255;  ///< In the place of a host's number.

inline Bytes big(std::uint64_t number, unsigned size) {
  Bytes bytes;
  while (size-- > 0) bytes += static_cast<char>(number >> (8 * size));
  return bytes;
}

inline Bytes little(std::uint64_t number, unsigned size) {
  const Bytes bytes = big(number, size);
  return {bytes.rbegin(), bytes.rend()};
}

/// Host 7 has 02:00:00:00:00:07, 10.0.0.7 and fe80::7.
inline Bytes mac(unsigned host) { return big(host == kAll ? 0xFFFFFFFFFFFF : 0x020000000000 + host, 6); }
inline Bytes address(unsigned host) { return big(0x0A000000 + host, 4); }
inline Bytes address6(unsigned host) { return big(host == kAll ? 0xFF02 : 0xFE80, 2) + Bytes(13, 0) + big(host, 1); }

inline Bytes udp(unsigned port, const Bytes& payload, unsigned checksum = 0) {
  return big(port, 2) + big(port, 2) + big(8 + payload.size(), 2) + big(checksum, 2) + payload;
}

inline Bytes ip(unsigned from, unsigned to, const Bytes& datagram, unsigned ttl = 64, unsigned id = 1) {
  return big(0x4500, 2) + big(20 + datagram.size(), 2) + big(id, 2) + big(0, 2) + big(ttl, 1) + big(17, 1) + big(0, 2) +
         address(from) + address(to) + datagram;
}

inline Bytes ip6(unsigned from, unsigned to, const Bytes& payload, unsigned protocol = 17) {
  return big(0x60000000, 4) + big(payload.size(), 2) + big(protocol, 1) + big(1, 1) + address6(from) + address6(to) +
         payload;
}

/// An AODV request, as its transmitter broadcasts it.
inline Bytes request(unsigned from, unsigned origin, unsigned destination, unsigned hops) {
  const Bytes message =
      big(0x010000, 3) + big(hops, 1) + big(9, 4) + address(destination) + big(0, 4) + address(origin) + big(1, 4);
  return ip(from, kAll, udp(654, message), 5 - hops);
}

inline Bytes typeOf(const Bytes& packet) { return big(packet[0] >> 4 == 6 ? 0x86DD : 0x0800, 2); }
inline Bytes ethernet(unsigned from, unsigned to, const Bytes& packet) {
  return mac(to) + mac(from) + typeOf(packet) + packet;
}

/// `kind` is 0 for a frame to this host, 1 for a broadcast, 3 for one to another host and 4 for one that goes out.
inline Bytes cooked(unsigned kind, unsigned from, const Bytes& packet) {
  return big(kind, 2) + big(1, 2) + big(6, 2) + mac(from) + big(0, 2) + typeOf(packet) + packet;
}

inline Bytes cooked2(unsigned kind, unsigned from, unsigned interface, const Bytes& packet) {
  return typeOf(packet) + big(0, 2) + big(interface, 4) + big(1, 2) + big(kind, 1) + big(6, 1) + mac(from) + big(0, 2) +
         packet;
}

inline Bytes snap(const Bytes& packet) { return big(0xAAAA03000000, 6) + typeOf(packet) + packet; }

inline Bytes wifi(unsigned from, unsigned to, unsigned sequence, bool retry, const Bytes& packet) {
  return big(retry ? 0x0808 : 0x0800, 2) + big(0, 2) + mac(to) + mac(from) + mac(0) + little(sequence << 4, 2) +
         snap(packet);
}

inline Bytes radiotap(bool received, const Bytes& frame, unsigned flags = 0) {
  return big(0, 2) + little(10, 2) + little(received ? 0x22 : 0x02, 4) + big(flags, 1) + big(0xC0, 1) + frame;
}

/// Each frame with its time in microseconds.
inline Bytes capture(LinkType type, const std::vector<std::pair<std::uint64_t, Bytes>>& frames) {
  Bytes file = little(0xA1B2C3D4, 4) + little(2, 2) + little(4, 2) + little(0, 8) + little(65535, 4) + little(type, 4);
  for (const auto& [time, frame] : frames) {
    file += little(time / 1'000'000, 4) + little(time % 1'000'000, 4) + little(frame.size(), 4) +
            little(frame.size(), 4) + frame;
  }
  return file;
}

}  // namespace termos::testing::frames
