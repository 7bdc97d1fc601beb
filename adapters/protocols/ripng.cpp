// The message format is that of RFC 2080, sections 2.1, 2.1.1 and 2.4.1.

#include <termos/datagram.h>

#include "route_target.h"

namespace termos {

void decodeRipng(Datagram& datagram) {
  constexpr unsigned kRequestCommand = 1, kResponseCommand = 2, kRipngVersion = 1;
  constexpr unsigned kUnreachable = 16, kNextHopMark = 0xFF;  // metrics
  constexpr std::size_t kEntrySize = 20;

  ByteReader bytes = datagram.payload();
  const unsigned command = bytes.u8();
  if (bytes.u8() != kRipngVersion || datagram.sourceAddress().isV4()) return;
  bytes.skip(2);
  const bool hasOneEntry = bytes.left() == kEntrySize;
  IpAddress next = datagram.sourceAddress();
  while (bytes.left() >= kEntrySize) {
    const IpAddress address = IpAddress::read(bytes, IpAddress::Version::V6);
    const auto tag = bytes.u16();
    const unsigned length = bytes.u8();
    const unsigned metric = bytes.u8();
    if (metric == kNextHopMark) {
      next = address.isLinkLocal() ? address : datagram.sourceAddress();
      continue;
    }
    if (length > address.bits()) continue;
    const bool wildcard =
        command == kRequestCommand && hasOneEntry && address.isUnspecified() && length == 0 && metric == kUnreachable;
    const RouteTarget target(datagram, wildcard ? std::nullopt : std::optional(IpPrefix::of(address, length)));
    if (command == kRequestCommand) {
      datagram.message("ripng_request",
                       {{"prefix", target.prefix()}, {"dst", target.destination()}, {"wildcard", wildcard}});
    } else if (command == kResponseCommand) {
      datagram.message("ripng_update", {{"prefix", target.prefix()},
                                        {"dst", target.destination()},
                                        {"metric", metric},
                                        {"tag", tag},
                                        {"next", datagram.nodeOf(next)}});
    }
  }
}

}  // namespace termos
