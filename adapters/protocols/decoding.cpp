#include <termos/decoding.h>

#include <utility>

namespace termos {

PortDecoders::PortDecoders() {
  set(kAodvPort, Reach::OneHop, decodeAodv);
  set(kOlsrPort, Reach::OneHop, decodeOlsr);
  set(kDsdvPort, Reach::OneHop, decodeDsdv);
  set(kBabelPort, Reach::OneHop, decodeBabel);
  set(kRipngPort, Reach::OneHop, decodeRipng);
}

void PortDecoders::set(std::uint16_t port, Reach reach, Decoder decoder) {
  decoders_[port] = {reach, std::move(decoder)};
}

const PortDecoder* PortDecoders::find(const UdpPacket& udp) const {
  auto found = decoders_.find(udp.destinationPort);
  if (found == decoders_.end()) found = decoders_.find(udp.sourcePort);
  return found == decoders_.end() ? nullptr : &found->second;
}

client::Node IpDatagram::nodeOf(const IpAddress& address) {
  if (!address) return {};
  const client::Node owner = ownerOf(address);
  if (owner.kind() != client::Value::Kind::Missing) return owner;
  return unowned_.emplace_front(address.text());
}

}  // namespace termos
