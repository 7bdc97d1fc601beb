// An IP packet, whose UDP payload goes to every decoder.

#include <termos/decoding.h>

#include "harness.h"
#include "unit/protocols/transcript.h"

namespace termos::fuzz {

void tryInput(std::string_view bytes) {
  static const PortDecoders decoders;
  const auto packet = readIpPacket({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
  const auto udp = packet ? readUdpPacket(*packet) : std::nullopt;
  if (!udp) return;
  for (const std::uint16_t port : {kAodvPort, kOlsrPort, kDsdvPort, kBabelPort, kRipngPort}) {
    testing::MessageLines datagram(packet->header, udp->payload, packet->header.destination);
    decoders.find({0, port})->decode(datagram);
  }
}

std::vector<std::string> seeds() {
  // Their lengths are the greatest, so that a payload may grow.
  const std::string udp = " 0000 0000 ffff 0000 ";
  const std::string v4 = "4500 ffff 0007 0000 40 11 0000 0a000001 0a000007" + udp;
  const std::string v6 = "60000000 ffff 00 ff" + std::string(64, 'f') + " 11 00 010400000000" + udp;
  std::vector<std::string> packets;
  for (const char* payload : {
           "01 00 00 03 00000001 0a000007 00000002 0a000001 00000003",                   // AODV
           "0000 0001 01 86 0018 0a000001 01 00 0005 0000 05 03 06 00 0008 0a000007",    // OLSR
           "0a000007 00000002 00000004",                                                 // DSDV
           "2a02 ffff 060a 0000 0102030405060708 080c 02 80 10 00 0640 0009 0060 fd00",  // Babel
           "02 01 0000 fd000001000000000000000000000000 0003 20 02",                     // RIPng
       }) {
    for (const std::string& headers : {v4, v6}) {
      const testing::Bytes bytes = testing::fromHex(headers + payload);
      packets.emplace_back(bytes.begin(), bytes.end());
    }
  }
  return packets;
}

}  // namespace termos::fuzz
