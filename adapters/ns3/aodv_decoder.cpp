// The message formats are those of RFC 3561, section 5.

#include <termos/datagram.h>

#include <vector>

namespace termos {
namespace {

enum AodvType : std::uint8_t { kRequest = 1, kReply = 2, kError = 3, kReplyAck = 4 };
constexpr unsigned kDestinationOnlyFlag = 0x10;
constexpr unsigned kUnknownSequenceFlag = 0x08;

void decodeRequest(ByteReader& bytes, Datagram& datagram) {
  const unsigned flags = bytes.u8();
  bytes.skip(1);
  const auto hops = bytes.u8();
  const auto id = bytes.u32();
  const auto destination = bytes.u32();
  const auto destinationSequence = bytes.u32();
  const auto origin = bytes.u32();
  const auto originSequence = bytes.u32();
  if (!bytes.ok()) return;
  datagram.message("rreq", {{"origin", datagram.nodeAt(origin)},
                            {"dst", datagram.nodeAt(destination)},
                            {"id", id},
                            {"origin_seq", originSequence},
                            {"dst_seq", destinationSequence},
                            {"hops", hops},
                            {"ttl", datagram.ttl()},
                            {"dst_only", (flags & kDestinationOnlyFlag) != 0},
                            {"unknown_seq", (flags & kUnknownSequenceFlag) != 0}});
}

void decodeReply(ByteReader& bytes, Datagram& datagram) {
  bytes.skip(2);
  const auto hops = bytes.u8();
  const auto destination = bytes.u32();
  const auto sequence = bytes.u32();
  const auto origin = bytes.u32();
  if (!bytes.ok()) return;
  if (origin == destination) {
    datagram.message("hello", {{"origin", datagram.nodeAt(origin)}, {"seq", sequence}});
  } else {
    datagram.message("rrep", {{"origin", datagram.nodeAt(origin)},
                              {"dst", datagram.nodeAt(destination)},
                              {"dst_seq", sequence},
                              {"hops", hops}});
  }
}

void decodeError(ByteReader& bytes, Datagram& datagram) {
  bytes.skip(2);
  std::vector<client::Node> unreachable(bytes.u8());
  for (client::Node& node : unreachable) {
    node = datagram.nodeAt(bytes.u32());
    bytes.skip(4);
  }
  if (bytes.ok()) datagram.message("rerr", {{"unreachable", unreachable}});
}

}  // namespace

void decodeAodv(Datagram& datagram) {
  ByteReader bytes = datagram.payload();
  switch (bytes.u8()) {
    case kRequest:
      decodeRequest(bytes, datagram);
      break;
    case kReply:
      decodeReply(bytes, datagram);
      break;
    case kError:
      decodeError(bytes, datagram);
      break;
    case kReplyAck:
      datagram.message("rrep_ack");
      break;
    default:
      break;
  }
}

}  // namespace termos
