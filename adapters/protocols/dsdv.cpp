// DSDV has no standard format. In ns-3's, a datagram is a list of entries of twelve bytes.

#include <termos/datagram.h>

namespace termos {
namespace {

/// The port is that of RFC 5444 too, which carries OLSRv2. Read as entries, its packets have absurd hop counts.
bool isListOfEntries(ByteReader bytes) {
  constexpr std::uint32_t kMostHops = 0xFFFF;
  while (bytes.left() > 0) {
    bytes.skip(4);
    if (bytes.u32() > kMostHops) return false;
    bytes.skip(4);
  }
  return bytes.ok();
}

}  // namespace

void decodeDsdv(Datagram& datagram) {
  ByteReader bytes = datagram.payload();
  if (datagram.sourceAddress().isV6() || !isListOfEntries(bytes)) return;
  while (bytes.left() > 0) {
    const auto destination = bytes.u32();
    const auto metric = bytes.u32();
    const auto sequence = bytes.u32();
    datagram.message("dsdv_update", {{"dst", datagram.nodeAt(destination)}, {"metric", metric}, {"seq", sequence}});
  }
}

}  // namespace termos
