// The decoders are checked against packets that ns-3's own header classes write.

#include <doctest/doctest.h>
#include <termos/datagram.h>

#include <ns3/aodv-packet.h>
#include <ns3/dsdv-packet.h>
#include <ns3/olsr-header.h>
#include <ns3/packet.h>

#include <sstream>

namespace termos {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Lines = std::vector<std::string>;
using ns3::Ipv4Address;

/// Writes each message as "name field=value …". A node's id is its address as a number.
class Transcript final : public Datagram {
 public:
  explicit Transcript(const Bytes& bytes) : bytes_(bytes) {}
  ByteReader payload() const override { return {bytes_.data(), bytes_.size()}; }
  int ttl() const override { return 7; }
  client::Node source() override { return {}; }
  client::Node destination() override { return {}; }
  IpAddress sourceAddress() const override { return IpAddress::v4(0x0A0100C8); }
  IpAddress arrivalAddress() const override { return IpAddress::v4(6); }
  client::Node nodeAt(std::uint32_t address) override { return address; }

  void message(std::string_view name, client::Fields fields) override {
    std::ostringstream line;
    line << name;
    for (const auto& [field, value] : fields) {
      line << ' ' << field << '=';
      if (value.kind() == client::Value::Kind::Set) {
        for (std::size_t i = 0; i < value.memberCount(); ++i) line << value.member(i).asInteger() << ',';
      } else if (value.kind() == client::Value::Kind::Text) {
        line << value.asText();
      } else if (value.kind() == client::Value::Kind::Real) {
        line << value.asReal();
      } else {
        line << value.asInteger();
      }
    }
    lines.push_back(line.str());
  }

  Lines lines;

 private:
  const Bytes& bytes_;
};

Lines decode(const Decoder& decoder, const Bytes& bytes) {
  Transcript transcript(bytes);
  decoder(transcript);
  return transcript.lines;
}

template <typename... Headers>
Bytes serialize(const Headers&... headers) {
  Bytes bytes;
  for (const ns3::Header* header : {static_cast<const ns3::Header*>(&headers)...}) {
    ns3::Packet packet;
    packet.AddHeader(*header);
    bytes.resize(bytes.size() + packet.GetSize());
    packet.CopyData(&bytes[bytes.size() - packet.GetSize()], packet.GetSize());
  }
  return bytes;
}

Bytes request() {
  ns3::aodv::RreqHeader header(0, 0, 3, 70000, Ipv4Address(11), 4294967295, Ipv4Address(12), 6);
  header.SetDestinationOnly(true);
  header.SetGratuitousRrep(true);
  return serialize(ns3::aodv::TypeHeader(ns3::aodv::AODVTYPE_RREQ), header);
}

Bytes reply(std::uint32_t origin) {
  ns3::aodv::RrepHeader header(24, 2, Ipv4Address(11), 9, Ipv4Address(origin), ns3::MilliSeconds(2500));
  header.SetAckRequired(true);
  return serialize(ns3::aodv::TypeHeader(ns3::aodv::AODVTYPE_RREP), header);
}

Bytes routeError() {
  ns3::aodv::RerrHeader header;
  header.AddUnDestination(Ipv4Address(5), 1);
  header.AddUnDestination(Ipv4Address(8), 2);
  return serialize(ns3::aodv::TypeHeader(ns3::aodv::AODVTYPE_RERR), header);
}

Bytes helloAndTopologyControl() {
  ns3::olsr::MessageHeader hello;
  hello.SetVTime(ns3::Seconds(6));
  hello.SetOriginatorAddress(Ipv4Address(1));
  hello.SetTimeToLive(255);
  hello.SetHopCount(2);
  hello.SetMessageSequenceNumber(300);
  ns3::olsr::MessageHeader tc = hello;
  hello.GetHello().SetHTime(ns3::Seconds(2));
  hello.GetHello().willingness = 3;
  // Asymmetric; symmetric; symmetric and a relay; lost.
  hello.GetHello().linkMessages = {
      {1, {Ipv4Address(2)}}, {6, {Ipv4Address(3), Ipv4Address(4)}}, {10, {Ipv4Address(5)}}, {3, {Ipv4Address(6)}}};
  tc.GetTc() = {{Ipv4Address(7), Ipv4Address(8)}, 42};
  return serialize(ns3::olsr::PacketHeader(), hello, tc);
}

TEST_CASE("AODV's messages are decoded") {
  CHECK(decode(decodeAodv, request()) ==
        Lines{"rreq origin=12 dst=11 id=70000 origin_seq=6 dst_seq=4294967295 hops=3 ttl=7 dst_only=1 unknown_seq=0 "
              "gratuitous=1 origin_address=0.0.0.12"});
  CHECK(decode(decodeAodv, reply(12)) ==
        Lines{"rrep origin=12 dst=11 dst_seq=9 hops=2 lifetime=2.5 repair=0 ack_required=1 prefix_size=24"});
  CHECK(decode(decodeAodv, reply(11)) == Lines{"hello origin=11 seq=9 lifetime=2.5"});
  CHECK(decode(decodeAodv, routeError()) == Lines{"rerr unreachable=5,8, unreachable_seqs=1,2, no_delete=0"});
}

TEST_CASE("the flags that ns-3 never sets are decoded where RFC 3561 has them") {
  Bytes repaired = reply(12);
  Bytes kept = routeError();
  repaired[1] = kept[1] = 0x80;
  CHECK(decode(decodeAodv, repaired).at(0).find("repair=1 ack_required=0") != std::string::npos);
  CHECK(decode(decodeAodv, kept).at(0).ends_with("no_delete=1"));
}

TEST_CASE("each message of an OLSR packet is decoded") {
  CHECK(decode(decodeOlsr, helloAndTopologyControl()) ==
        Lines{"olsr_hello origin=1 seq=300 hops=2 ttl=255 validity=6 interval=2 willingness=3 heard=2,3,4,5, "
              "symmetric=3,4,5, lost=6, relays=5, heard_here=0",
              "tc origin=1 seq=300 hops=2 ttl=255 validity=6 ansn=42 advertised=7,8, sender_address=10.1.0.200"});
}

TEST_CASE("each entry of a DSDV packet is decoded, and a packet of another length is not") {
  Bytes bytes = serialize(ns3::dsdv::DsdvHeader(Ipv4Address(5), 1, 70000), ns3::dsdv::DsdvHeader(Ipv4Address(8), 3, 7));
  CHECK(decode(decodeDsdv, bytes) == Lines{"dsdv_update dst=5 metric=1 seq=70000", "dsdv_update dst=8 metric=3 seq=7"});
  bytes.pop_back();
  CHECK(decode(decodeDsdv, bytes).empty());
}

TEST_CASE("a message that is cut short is not published") {
  for (Bytes bytes : {request(), reply(12), routeError()}) {
    while (!bytes.empty()) {
      bytes.pop_back();
      CHECK(decode(decodeAodv, bytes).empty());
    }
  }
  Bytes bytes = helloAndTopologyControl();
  const Lines hello{decode(decodeOlsr, bytes).front()};
  const std::size_t helloEnd = bytes.size() - 24;
  while (!bytes.empty()) {
    bytes.pop_back();
    CHECK(decode(decodeOlsr, bytes) == (bytes.size() >= helloEnd ? hello : Lines{}));
  }
}

}  // namespace
}  // namespace termos
