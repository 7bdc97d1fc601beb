// The layouts are those of tcpdump.org's list of link types, radiotap.org, and IEEE 802.11, clause 9.

#include "traces/captures/link_layers.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <pcap/dlt.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "traces/parsing/words.h"

namespace termos {
namespace {

using Holds = LinkFrame::Holds;
using Way = LinkFrame::Way;

std::uint16_t readLittle16(ByteReader& bytes) { return __builtin_bswap16(bytes.u16()); }
std::uint32_t readLittle32(ByteReader& bytes) { return __builtin_bswap32(bytes.u32()); }

void addressTo(Mac receiver, LinkFrame& frame) {
  frame.toGroup = (static_cast<std::uint64_t>(receiver) >> 40U & 1U) != 0;
  frame.receiver = frame.toGroup ? Mac::None : receiver;
}

bool beginsWithSnap(ByteReader bytes) { return bytes.u32() == 0xAAAA0300; }

void readTypedPayload(unsigned type, ByteReader bytes, LinkFrame& frame) {
  constexpr unsigned kLongestLength = 1500;
  while (type == 0x8100 || type == 0x88A8) {  // VLAN tags
    bytes.skip(2);
    type = bytes.u16();
  }
  if (type <= kLongestLength) {
    // Without SNAP it is the spanning tree protocol, or another of the link's own.
    if (!beginsWithSnap(bytes)) return;
    bytes.skip(6);
    type = bytes.u16();
  }
  if (!bytes.ok()) return;
  frame.holds = type == 0x0800 || type == 0x86DD ? Holds::Ip : type == 0x0806 ? Holds::Arp : Holds::Other;
  frame.payload = bytes;
}

void readEthernet(ByteReader bytes, LinkFrame& frame) {
  addressTo(readMac(bytes), frame);
  frame.source = frame.transmitter = readMac(bytes);
  const unsigned type = bytes.u16();
  readTypedPayload(type, bytes, frame);
}

void readCooked(ByteReader bytes, bool second, LinkFrame& frame) {
  constexpr unsigned kLoopbackDevice = 772;
  unsigned type = second ? bytes.u16() : 0;
  if (second) {
    bytes.skip(2);
    frame.interface = bytes.u32();
  }
  unsigned kind = second ? 0 : bytes.u16();
  const unsigned device = bytes.u16();
  if (second) kind = bytes.u8();
  const unsigned addressSize = second ? bytes.u8() : bytes.u16();
  ByteReader address = bytes.take(8);
  if (!second) type = bytes.u16();
  if (device == kLoopbackDevice) return;
  if (addressSize == 6) frame.source = frame.transmitter = readMac(address);
  frame.isCooked = true;
  frame.toGroup = kind == 1 || kind == 2;
  frame.way = kind == 4 ? Way::Out : kind == 3 ? Way::Overheard : Way::In;
  readTypedPayload(type, bytes, frame);
}

void readPpp(ByteReader bytes, LinkFrame& frame) {
  unsigned protocol = bytes.u16();
  if (protocol == 0xFF03) protocol = bytes.u16();
  if (protocol == 0x0021 || protocol == 0x0057) frame.holds = Holds::Ip;
  frame.payload = bytes;
}

/// A mesh puts a header of its own before SNAP.
void readWifiPayload(ByteReader bytes, LinkFrame& frame) {
  if (!beginsWithSnap(bytes)) bytes.skip(6 + 6 * std::size_t{ByteReader(bytes).u8() & 3U});
  readTypedPayload(0, bytes, frame);
}

void readWifi(ByteReader bytes, bool padded, LinkFrame& frame) {
  const std::size_t size = bytes.left();
  const unsigned kind = bytes.u8();
  const unsigned flags = bytes.u8();
  const bool isData = (kind & 0x0FU) == 0x08 && (kind & 0x40U) == 0;
  if (!isData) return;
  frame.isWifi = true;
  bytes.skip(2);
  addressTo(readMac(bytes), frame);
  frame.source = frame.transmitter = readMac(bytes);
  const Mac third = readMac(bytes);
  frame.sequence = readLittle16(bytes);
  frame.isRetry = (flags & 0x08U) != 0;
  if ((flags & 3U) == 2) frame.source = third;
  if ((flags & 3U) == 3) frame.source = readMac(bytes);
  if ((kind & 0x80U) != 0) {  // With quality of service.
    frame.isAggregate = (readLittle16(bytes) & 0x80U) != 0;
    if ((flags & 0x80U) != 0) bytes.skip(4);
  }
  if (padded) bytes.skip((4 - (size - bytes.left()) % 4) % 4);
  const bool laterFragment = (frame.sequence & 0x0FU) != 0;
  if (!bytes.ok() || laterFragment) return;
  // Some drivers hand on a frame that they have decrypted with its flag still set.
  if ((flags & 0x40U) != 0 && !beginsWithSnap(bytes)) {
    frame.holds = Holds::Encrypted;
    frame.isAggregate = false;
  } else if (frame.isAggregate) {
    frame.payload = bytes;
  } else {
    readWifiPayload(bytes, frame);
  }
}

void readRadiotap(ByteReader bytes, LinkFrame& frame) {
  enum Present : std::uint32_t {
    kTimer = 1,
    kFlags = 2,
    kSignal = 1 << 5 | 1 << 12,
    kSendFlags = 1 << 15,
    kMore = 1U << 31
  };
  enum Flags : std::uint8_t { kPadded = 0x20, kBadChecksum = 0x40 };
  ByteReader header = bytes;
  header.skip(2);
  const std::size_t size = readLittle16(header);
  const std::uint32_t present = readLittle32(header);
  for (std::uint32_t word = present; (word & kMore) != 0;) word = readLittle32(header);
  if ((present & kTimer) != 0) header.skip((bytes.left() - header.left()) % 8 + 8);
  const unsigned flags = (present & kFlags) != 0 ? header.u8() : 0;
  bytes.skip(size);
  if (!header.ok() || (flags & kBadChecksum) != 0) return;
  frame.way = (present & kSignal) != 0 && (present & kSendFlags) == 0 ? Way::In : Way::Out;
  readWifi(bytes, (flags & kPadded) != 0, frame);
}

}  // namespace

Mac readMac(ByteReader& bytes) {
  const ByteReader part = bytes.take(6);
  if (part.left() == 0) return Mac::None;
  std::uint32_t high = 0;
  std::uint16_t low = 0;
  std::memcpy(&high, part.data(), sizeof high);
  std::memcpy(&low, part.data() + sizeof high, sizeof low);
  return static_cast<Mac>(std::uint64_t{ntohl(high)} << 16U | ntohs(low));
}

std::optional<Mac> parseMac(std::string_view text) {
  const Texts parts = wordsOf(text, ":-");
  std::uint64_t number = 0;
  for (const std::string_view part : parts) {
    const std::optional<std::int64_t> byte = part.size() == 2 ? parseInteger(part, 16) : std::nullopt;
    if (!byte) return std::nullopt;
    number = number << 8U | static_cast<std::uint64_t>(*byte);
  }
  return parts.size() == 6 ? std::optional(static_cast<Mac>(number)) : std::nullopt;
}

std::string macText(Mac mac) {
  std::string text = fmt::format("{:012x}", static_cast<std::uint64_t>(mac));
  for (std::size_t place = 10; place > 0; place -= 2) text.insert(place, 1, ':');
  return text;
}

bool isKnownLinkType(int linkType) {
  constexpr std::array kKnown = {
      DLT_EN10MB, DLT_LINUX_SLL,  DLT_LINUX_SLL2,      DLT_RAW, DLT_IPV4, DLT_IPV6, DLT_NULL, DLT_LOOP,
      DLT_PPP,    DLT_IEEE802_11, DLT_IEEE802_11_RADIO};
  return std::ranges::count(kKnown, linkType) > 0;
}

LinkFrame readLinkFrame(const RawPacket& packet) {
  LinkFrame frame;
  switch (packet.linkType) {
    case DLT_EN10MB:
      readEthernet(packet.bytes, frame);
      break;
    case DLT_LINUX_SLL:
    case DLT_LINUX_SLL2:
      readCooked(packet.bytes, packet.linkType == DLT_LINUX_SLL2, frame);
      break;
    case DLT_PPP:
      readPpp(packet.bytes, frame);
      break;
    case DLT_IEEE802_11:
      readWifi(packet.bytes, false, frame);
      break;
    case DLT_IEEE802_11_RADIO:
      readRadiotap(packet.bytes, frame);
      break;
    default:
      frame.holds = Holds::Ip;
      frame.payload = packet.bytes;
      if (packet.linkType == DLT_NULL || packet.linkType == DLT_LOOP) frame.payload.skip(4);
  }
  return frame;
}

void forEachPart(const LinkFrame& frame, absl::FunctionRef<void(const LinkFrame&)> visit) {
  if (!frame.isAggregate) return visit(frame);
  constexpr std::size_t kPartHeader = 14;
  for (ByteReader bytes = frame.payload; bytes.left() > kPartHeader;) {
    LinkFrame part = frame;
    bytes.skip(6);
    part.source = readMac(bytes);
    const std::size_t size = bytes.u16();
    readWifiPayload(bytes.takeUpTo(size), part);
    bytes.skip((4 - (kPartHeader + size) % 4) % 4);
    visit(part);
  }
}

}  // namespace termos
