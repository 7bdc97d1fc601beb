// DSDV has no standard format. In ns-3's, a datagram is a list of entries of twelve bytes.

#include <termos/datagram.h>

namespace termos {

void decodeDsdv(Datagram& datagram) {
  constexpr std::size_t kEntrySize = 12;
  ByteReader bytes = datagram.payload();
  if (bytes.left() % kEntrySize != 0) return;  // other protocols use this port too
  while (bytes.left() > 0) {
    const auto destination = bytes.u32();
    const auto metric = bytes.u32();
    const auto sequence = bytes.u32();
    datagram.message("dsdv_update", {{"dst", datagram.nodeAt(destination)}, {"metric", metric}, {"seq", sequence}});
  }
}

}  // namespace termos
