// The format is that of RFC 8966, section 4, with the IPv4 routes through IPv6 next hops of RFC 9229. A packet is a
// list of TLVs (type, length, value), and an update leaves out what earlier ones of its packet have said. A TLV that
// the RFC tells a receiver to ignore is no message.

#include <termos/datagram.h>

#include <array>
#include <optional>
#include <string>

#include "route_target.h"

namespace termos {
namespace {

using Version = IpAddress::Version;

enum class TlvType : std::uint8_t {
  Pad1 = 0,
  AckRequest = 2,
  Ack = 3,
  Hello = 4,
  IHeardYou = 5,
  RouterId = 6,
  NextHop = 7,
  Update = 8,
  RouteRequest = 9,
  SeqnoRequest = 10,
};

/// How an address is written.
enum class Encoding : std::uint8_t { Wildcard, V4, V6, LinkLocal, V4ViaV6 };
constexpr std::size_t kEncodings = 5;

constexpr std::uint16_t kInfinity = 0xFFFF;

Version versionIn(Encoding encoding) {
  if (encoding == Encoding::V4 || encoding == Encoding::V4ViaV6) return Version::V4;
  return encoding == Encoding::V6 || encoding == Encoding::LinkLocal ? Version::V6 : Version::None;
}

/// Its first `omitted` bytes are those of `earlier`. Nothing for a wildcard, an unknown encoding or impossible lengths.
std::optional<IpPrefix> readPrefix(ByteReader& bytes, Encoding encoding, unsigned length, std::size_t omitted = 0,
                                   const IpAddress& earlier = {}) {
  const Version version = versionIn(encoding);
  const std::size_t size = IpAddress::sizeOf(version);
  if (size == 0 || length > size * 8 || omitted > size) return std::nullopt;
  if (omitted > 0 && (!earlier || encoding == Encoding::LinkLocal)) return std::nullopt;
  IpAddress::Bytes whole = earlier.bytes();
  if (encoding == Encoding::LinkLocal) {
    whole = {0xFE, 0x80};
    omitted = 8;
  }
  for (std::size_t i = omitted; i < (length + 7) / 8; ++i) whole[i] = bytes.u8();
  if (!bytes.ok()) return std::nullopt;
  ByteReader expanded(whole.data(), whole.size());
  return IpPrefix::of(IpAddress::read(expanded, version), length);
}

/// Of an interface. Empty if there is none.
IpAddress readAddress(ByteReader& bytes, Encoding encoding) {
  if (encoding == Encoding::V4ViaV6) return {};
  const auto host = readPrefix(bytes, encoding, versionIn(encoding) == Version::V4 ? 32 : 128);
  return host ? host->address : IpAddress();
}

/// Whether a TLV was whole, and the sub-TLVs that remain of it may be skipped. One with the mandatory bit may not: it
/// changes what the TLV means, as the source prefix of RFC 9079 does.
bool isUnderstood(ByteReader rest) {
  constexpr unsigned kMandatoryBit = 0x80;
  while (rest.left() > 0) {
    const unsigned type = rest.u8();
    if ((type & kMandatoryBit) != 0) return false;
    if (TlvType(type) != TlvType::Pad1) rest.skip(rest.u8());
  }
  return rest.ok();
}

/// The last eight bytes of an address, or all four.
std::uint64_t routerIdIn(const IpAddress& address) {
  return address.isV4() ? address.asV4() : ByteReader(address.bytes().data() + 8, 8).u64();
}

/// "02:00:00:ff:fe:00:00:07", as the daemons write it.
std::string routerIdText(std::uint64_t id) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text(23, ':');
  for (std::size_t digit = 0; digit < 16; ++digit) text[digit + digit / 2] = kDigits[id >> (60 - 4 * digit) & 0xFU];
  return text;
}

double secondsIn(std::uint16_t centiseconds) { return centiseconds / 100.0; }

/// Reads the TLVs of one packet, in order.
class BabelParser {
 public:
  explicit BabelParser(Datagram& datagram)
      : datagram_(datagram), multicast_(datagram.destinationAddress().isMulticast()) {
    setNextHop(datagram.sourceAddress());
  }

  void read(TlvType type, ByteReader tlv) {
    switch (type) {
      case TlvType::AckRequest:
        return ackRequest(tlv);
      case TlvType::Ack:
        return ack(tlv);
      case TlvType::Hello:
        return hello(tlv);
      case TlvType::IHeardYou:
        return iHeardYou(tlv);
      case TlvType::RouterId:
        return routerId(tlv);
      case TlvType::NextHop:
        return nextHop(tlv);
      case TlvType::Update:
        return update(tlv);
      case TlvType::RouteRequest:
        return routeRequest(tlv);
      case TlvType::SeqnoRequest:
        return seqnoRequest(tlv);
      default:
        return;
    }
  }

 private:
  void ackRequest(ByteReader& tlv) {
    tlv.skip(2);
    const auto opaque = tlv.u16();
    const double interval = secondsIn(tlv.u16());
    if (!isUnderstood(tlv)) return;
    datagram_.message("ack_request", {{"opaque", opaque}, {"interval", interval}, {"multicast", multicast_}});
  }

  void ack(ByteReader& tlv) {
    const auto opaque = tlv.u16();
    if (isUnderstood(tlv)) datagram_.message("ack", {{"opaque", opaque}, {"multicast", multicast_}});
  }

  void hello(ByteReader& tlv) {
    constexpr unsigned kUnicastFlag = 0x8000;
    const bool unicast = (tlv.u16() & kUnicastFlag) != 0;
    const auto sequence = tlv.u16();
    const double interval = secondsIn(tlv.u16());
    if (!isUnderstood(tlv)) return;
    datagram_.message("hello",
                      {{"seq", sequence}, {"interval", interval}, {"unicast", unicast}, {"multicast", multicast_}});
  }

  void iHeardYou(ByteReader& tlv) {
    const auto encoding = Encoding(tlv.u8());
    tlv.skip(1);
    const auto cost = tlv.u16();
    const double interval = secondsIn(tlv.u16());
    IpAddress neighbour = readAddress(tlv, encoding);
    if ((!neighbour && encoding != Encoding::Wildcard) || !isUnderstood(tlv)) return;
    if (!neighbour && !multicast_) neighbour = datagram_.destinationAddress();
    datagram_.message("ihu", {{"neighbour", datagram_.nodeOf(neighbour)},
                              {"rxcost", cost},
                              {"interval", interval},
                              {"multicast", multicast_}});
  }

  void routerId(ByteReader& tlv) {
    tlv.skip(2);
    const auto id = tlv.u64();
    if (tlv.ok()) routerId_ = id;
  }

  void nextHop(ByteReader& tlv) {
    const auto encoding = Encoding(tlv.u8());
    tlv.skip(1);
    setNextHop(readAddress(tlv, encoding));
  }

  void setNextHop(const IpAddress& address) {
    if (address) (address.isV4() ? nextHopV4_ : nextHopV6_) = address;
  }

  void update(ByteReader& tlv) {
    constexpr unsigned kSetsPrefixFlag = 0x80, kSetsRouterIdFlag = 0x40;
    const std::size_t code = tlv.u8();
    const unsigned flags = tlv.u8();
    const unsigned length = tlv.u8();
    const std::size_t omitted = tlv.u8();
    const auto interval = tlv.u16();
    const auto sequence = tlv.u16();
    const auto metric = tlv.u16();
    if (code >= kEncodings) return;
    const auto encoding = Encoding(code);
    const auto prefix = readPrefix(tlv, encoding, length, omitted, defaultPrefixes_[code]);
    // These hold even if this update is ignored.
    if (prefix && (flags & kSetsPrefixFlag) != 0) defaultPrefixes_[code] = prefix->address;
    if (prefix && (flags & kSetsRouterIdFlag) != 0) routerId_ = routerIdIn(prefix->address);

    const bool retraction = metric == kInfinity;
    const bool wildcard = encoding == Encoding::Wildcard && retraction && length == 0 && omitted == 0;
    const IpAddress& next = encoding == Encoding::V4 ? nextHopV4_ : nextHopV6_;
    if (!(prefix || wildcard) || !(retraction || (routerId_ && next)) || !isUnderstood(tlv)) return;
    const RouteTarget target(datagram_, prefix);
    const client::Value missing{};
    datagram_.message("update", {{"prefix", target.prefix()},
                                 {"dst", target.destination()},
                                 {"wildcard", wildcard},
                                 {"retraction", retraction},
                                 {"metric", metric},
                                 {"interval", interval == kInfinity ? missing : secondsIn(interval)},
                                 {"seq", retraction ? missing : sequence},
                                 {"router_id", retraction ? missing : client::Value(routerIdText(*routerId_))},
                                 {"next", retraction ? missing : datagram_.nodeOf(next)},
                                 {"multicast", multicast_}});
  }

  void routeRequest(ByteReader& tlv) {
    const auto encoding = Encoding(tlv.u8());
    const unsigned length = tlv.u8();
    const auto prefix = readPrefix(tlv, encoding, length);
    const bool wildcard = encoding == Encoding::Wildcard && length == 0;
    if (!(prefix || wildcard) || !isUnderstood(tlv)) return;
    const RouteTarget target(datagram_, prefix);
    datagram_.message("route_request", {{"prefix", target.prefix()},
                                        {"dst", target.destination()},
                                        {"wildcard", wildcard},
                                        {"multicast", multicast_}});
  }

  void seqnoRequest(ByteReader& tlv) {
    const auto encoding = Encoding(tlv.u8());
    const unsigned length = tlv.u8();
    const auto sequence = tlv.u16();
    const auto hopCount = tlv.u8();
    tlv.skip(1);
    const auto id = tlv.u64();
    const auto prefix = readPrefix(tlv, encoding, length);
    if (!prefix || !isUnderstood(tlv)) return;
    const RouteTarget target(datagram_, prefix);
    datagram_.message("seqno_request", {{"prefix", target.prefix()},
                                        {"dst", target.destination()},
                                        {"seq", sequence},
                                        {"hop_count", hopCount},
                                        {"router_id", routerIdText(id)},
                                        {"multicast", multicast_}});
  }

  Datagram& datagram_;
  bool multicast_;
  std::array<IpAddress, kEncodings> defaultPrefixes_{};
  IpAddress nextHopV4_;
  IpAddress nextHopV6_;
  std::optional<std::uint64_t> routerId_;
};

}  // namespace

void decodeBabel(Datagram& datagram) {
  constexpr std::uint16_t kMagicAndVersion = 42 * 256 + 2;
  ByteReader packet = datagram.payload();
  if (packet.u16() != kMagicAndVersion) return;
  ByteReader body = packet.takeUpTo(packet.u16());  // the trailer that may follow has no messages
  BabelParser parser(datagram);
  while (body.left() > 0) {
    const auto type = TlvType(body.u8());
    if (type == TlvType::Pad1) continue;
    const ByteReader tlv = body.take(body.u8());
    if (body.ok()) parser.read(type, tlv);
  }
}

}  // namespace termos
