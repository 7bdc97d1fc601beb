#pragma once

#include <termos/values.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

namespace termos {

/// Reads numbers in network byte order. Past the end it gives zeros, and ok() turns false.
class ByteReader {
 public:
  ByteReader(const std::uint8_t* bytes, std::size_t size) : next_(bytes), left_(size) {}

  std::uint8_t u8() { return static_cast<std::uint8_t>(number(1)); }
  std::uint16_t u16() { return static_cast<std::uint16_t>(number(2)); }
  std::uint32_t u32() { return static_cast<std::uint32_t>(number(4)); }
  std::uint64_t u64() { return number(8); }
  void skip(std::size_t count) { take(count); }

  /// The next `count` bytes, as a reader of their own.
  ByteReader take(std::size_t count) {
    if (count > left_) {
      ok_ = false;
      left_ = 0;
      return *this;
    }
    const ByteReader part(next_, count);
    next_ += count;
    left_ -= count;
    return part;
  }

  const std::uint8_t* data() const { return next_; }
  std::size_t left() const { return left_; }
  bool ok() const { return ok_; }

 private:
  std::uint64_t number(std::size_t size) {
    const ByteReader part = take(size);
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < part.left_; ++i) value = value << 8U | part.next_[i];
    return value;
  }

  const std::uint8_t* next_;
  std::size_t left_;
  bool ok_ = true;
};

/// A UDP datagram that a node is sending or receiving, as a decoder sees it.
class Datagram {
 public:
  virtual ~Datagram() = default;

  virtual ByteReader payload() const = 0;
  /// From the IP header.
  virtual int ttl() const = 0;
  virtual client::Node source() = 0;
  virtual client::Node destination() = 0;
  /// Tells the interfaces of source() apart. 0 if it isn't known.
  virtual std::uint32_t sourceAddress() const { return 0; }
  /// That of the interface on which it arrived. 0 for a send, or if it isn't known.
  virtual std::uint32_t arrivalAddress() const { return 0; }
  /// The id of the node with this IPv4 address, or else the address as text. It stays valid during the decoder's call.
  virtual client::Node nodeAt(std::uint32_t address) = 0;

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

/// RFC 3561: hello, rreq, rrep, rerr, rrep_ack.
void decodeAodv(Datagram& datagram);
/// RFC 3626: olsr_hello, tc, mid, hna.
void decodeOlsr(Datagram& datagram);
/// ns-3's format: a dsdv_update for each entry.
void decodeDsdv(Datagram& datagram);

}  // namespace termos
