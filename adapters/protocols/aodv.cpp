// The message formats are those of RFC 3561, section 5.

#include <termos/datagram.h>

#include <vector>

namespace termos {
namespace {

enum AodvType : std::uint8_t { kRequest = 1, kReply = 2, kError = 3, kReplyAck = 4 };
constexpr unsigned kGratuitousFlag = 0x20, kDestinationOnlyFlag = 0x10, kUnknownSequenceFlag = 0x08;  // of a request
constexpr unsigned kRepairFlag = 0x80, kAckRequiredFlag = 0x40, kPrefixSizeBits = 0x1F;               // of a reply
constexpr unsigned kNoDeleteFlag = 0x80;                                                              // of an error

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
                            {"unknown_seq", (flags & kUnknownSequenceFlag) != 0},
                            {"gratuitous", (flags & kGratuitousFlag) != 0},
                            {"origin_address", IpAddress::v4(origin).text()}});
}

void decodeReply(ByteReader& bytes, Datagram& datagram) {
  const unsigned flags = bytes.u8();
  const unsigned prefixSize = bytes.u8() & kPrefixSizeBits;
  const auto hops = bytes.u8();
  const auto destination = bytes.u32();
  const auto sequence = bytes.u32();
  const auto origin = bytes.u32();
  const double lifetime = bytes.u32() / 1000.0;
  if (!bytes.ok()) return;
  if (origin == destination) {
    datagram.message("hello", {{"origin", datagram.nodeAt(origin)}, {"seq", sequence}, {"lifetime", lifetime}});
  } else {
    datagram.message("rrep", {{"origin", datagram.nodeAt(origin)},
                              {"dst", datagram.nodeAt(destination)},
                              {"dst_seq", sequence},
                              {"hops", hops},
                              {"lifetime", lifetime},
                              {"repair", (flags & kRepairFlag) != 0},
                              {"ack_required", (flags & kAckRequiredFlag) != 0},
                              {"prefix_size", prefixSize}});
  }
}

void decodeError(ByteReader& bytes, Datagram& datagram) {
  const unsigned flags = bytes.u8();
  bytes.skip(1);
  std::vector<client::Node> unreachable(bytes.u8());
  std::vector<std::uint32_t> sequences;
  for (client::Node& node : unreachable) {
    node = datagram.nodeAt(bytes.u32());
    sequences.push_back(bytes.u32());
  }
  if (!bytes.ok()) return;
  datagram.message(
      "rerr",
      {{"unreachable", unreachable}, {"unreachable_seqs", sequences}, {"no_delete", (flags & kNoDeleteFlag) != 0}});
}

}  // namespace

void decodeAodv(Datagram& datagram) {
  if (datagram.sourceAddress().isV6()) return;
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
