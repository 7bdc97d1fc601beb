#pragma once

#include <termos/byte_reader.h>
#include <termos/ip_address.h>
#include <termos/values.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

namespace termos {

/// A UDP datagram that a node is sending or receiving, as a decoder sees it.
class Datagram {
 public:
  virtual ~Datagram() = default;

  virtual ByteReader payload() const = 0;
  /// From the IP header: in IPv6, the hop limit.
  virtual int ttl() const = 0;
  virtual client::Node source() = 0;
  virtual client::Node destination() = 0;
  /// These are empty if they aren't known.
  virtual IpAddress sourceAddress() const { return {}; }
  virtual IpAddress destinationAddress() const { return {}; }
  /// That of the interface on which it arrived. Empty for a send.
  virtual IpAddress arrivalAddress() const { return {}; }

  /// The id of the node with this IPv4 address, or else the address as text. It stays valid during the decoder's call.
  virtual client::Node nodeAt(std::uint32_t address) = 0;
  /// The same for an address of either version.
  virtual client::Node nodeOf(const IpAddress& address) {
    return address.isV4() ? nodeAt(address.asV4()) : ownerOf(address);
  }
  /// The id of the node with this address, or else a missing value.
  virtual client::Node ownerOf(const IpAddress& /*address*/) { return {}; }

  /// Publishes the send or receive of one message in the datagram.
  virtual void message(std::string_view name, client::Fields fields = {}) = 0;
};

/// Names the messages in a datagram, from its bytes alone, so that sender and receivers agree. A datagram in which it
/// finds none is published as `data`.
using Decoder = std::function<void(Datagram&)>;

/// How a protocol's unicasts travel.
enum class Reach : std::uint8_t {
  OneHop,  ///< Straight to their destination, which is therefore the send's `peer`.
  Routed,  ///< Maybe through other nodes. The send has no `peer`.
};

inline constexpr std::uint16_t kAodvPort = 654;
inline constexpr std::uint16_t kOlsrPort = 698;
inline constexpr std::uint16_t kDsdvPort = 269;
inline constexpr std::uint16_t kBabelPort = 6696;
inline constexpr std::uint16_t kRipngPort = 521;

/// RFC 3561: hello, rreq, rrep, rerr, rrep_ack.
void decodeAodv(Datagram& datagram);
/// RFC 3626: olsr_hello, tc, mid, hna.
void decodeOlsr(Datagram& datagram);
/// ns-3's format: a dsdv_update for each entry.
void decodeDsdv(Datagram& datagram);
/// RFC 8966: hello, ihu, update, route_request, seqno_request, ack_request, ack.
void decodeBabel(Datagram& datagram);
/// RFC 2080: a ripng_request or ripng_update for each entry.
void decodeRipng(Datagram& datagram);

}  // namespace termos
