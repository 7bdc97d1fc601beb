// The message formats are those of RFC 3626, sections 3.3, 5.1, 6.1, 9.1 and 12.1. Over IPv6, only the
// addresses are longer (section 17).

#include <termos/datagram.h>

#include <vector>

namespace termos {
namespace {

enum OlsrType : std::uint8_t { kHello = 1, kTopologyControl = 2, kInterfaces = 3, kNetworks = 4 };
enum LinkType : std::uint8_t { kAsymmetric = 1, kSymmetric = 2, kLost = 3 };
constexpr unsigned kRelayNeighbour = 2;

using Nodes = std::vector<client::Node>;

struct MessageHeader {
  std::uint8_t type = 0;
  double validity = 0;  ///< Seconds.
  client::Node origin;
  std::uint8_t ttl = 0;
  std::uint8_t hops = 0;
  std::uint16_t sequence = 0;
};

/// Section 18.3: the high four bits are a mantissa, and the low four an exponent.
double decodeSeconds(unsigned code) { return (1 + (code >> 4U) / 16.0) * (1U << (code & 0xFU)) / 16; }

/// Both a message and a hello's link block count their first four bytes, of which the last two are the size.
ByteReader takeSized(ByteReader& bytes) { return bytes.take(static_cast<std::uint16_t>(bytes.u16() - 4)); }

IpAddress::Version versionOf(const Datagram& datagram) {
  return datagram.sourceAddress().isV6() ? IpAddress::Version::V6 : IpAddress::Version::V4;
}

void publish(Datagram& datagram, std::string_view name, const MessageHeader& header, client::Fields own = {}) {
  std::vector<client::Field> fields{{"origin", header.origin},
                                    {"seq", header.sequence},
                                    {"hops", header.hops},
                                    {"ttl", header.ttl},
                                    {"validity", header.validity}};
  fields.insert(fields.end(), own.begin(), own.end());
  datagram.message(name, fields);
}

void decodeHello(ByteReader& body, const MessageHeader& header, Datagram& datagram) {
  body.skip(2);
  const double interval = decodeSeconds(body.u8());
  const auto willingness = body.u8();
  Nodes heard;
  Nodes symmetric;
  Nodes lost;
  Nodes relays;
  const IpAddress here = datagram.arrivalAddress();
  const auto version = versionOf(datagram);
  bool heardHere = false;
  while (body.left() > 0) {
    const unsigned code = body.u8();
    const unsigned link = code & 3U;
    body.skip(1);
    for (ByteReader addresses = takeSized(body); addresses.left() >= IpAddress::sizeOf(version);) {
      const auto address = IpAddress::read(addresses, version);
      const client::Node node = datagram.nodeOf(address);
      if (link == kAsymmetric || link == kSymmetric) {
        heard.push_back(node);
        heardHere = heardHere || address == here;
      }
      if (link == kSymmetric) symmetric.push_back(node);
      if (link == kLost) lost.push_back(node);
      if (code >> 2U == kRelayNeighbour) relays.push_back(node);
    }
  }
  if (!body.ok()) return;
  publish(datagram, "olsr_hello", header,
          {{"interval", interval},
           {"willingness", willingness},
           {"heard", heard},
           {"symmetric", symmetric},
           {"lost", lost},
           {"relays", relays},
           {"heard_here", here ? heardHere : client::Value()}});
}

void decodeTopologyControl(ByteReader& body, const MessageHeader& header, Datagram& datagram) {
  const auto ansn = body.u16();
  body.skip(2);
  Nodes advertised;
  const auto version = versionOf(datagram);
  while (body.left() >= IpAddress::sizeOf(version))
    advertised.push_back(datagram.nodeOf(IpAddress::read(body, version)));
  if (!body.ok()) return;
  const IpAddress sender = datagram.sourceAddress();
  publish(datagram, "tc", header,
          {{"ansn", ansn},
           {"advertised", advertised},
           {"sender_address", sender ? client::Value(sender.text()) : client::Value()}});
}

}  // namespace

void decodeOlsr(Datagram& datagram) {
  ByteReader bytes = datagram.payload();
  bytes.skip(4);
  while (bytes.left() > 0) {
    MessageHeader header;
    header.type = bytes.u8();
    header.validity = decodeSeconds(bytes.u8());
    ByteReader body = takeSized(bytes);
    const auto origin = IpAddress::read(body, versionOf(datagram));
    header.ttl = body.u8();
    header.hops = body.u8();
    header.sequence = body.u16();
    if (!body.ok()) return;
    header.origin = datagram.nodeOf(origin);
    if (header.type == kHello) decodeHello(body, header, datagram);
    if (header.type == kTopologyControl) decodeTopologyControl(body, header, datagram);
    if (header.type == kInterfaces) publish(datagram, "mid", header);
    if (header.type == kNetworks) publish(datagram, "hna", header);
  }
}

}  // namespace termos
