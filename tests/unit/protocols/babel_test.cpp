// The packets are written out from the figures of RFC 8966, section 4.6.

#include <doctest/doctest.h>

#include "transcript.h"

namespace termos::testing {
namespace {

/// Each TLV is given as its type and its body. The lengths are filled in.
Bytes babelPacket(const Lines& tlvs) {
  Bytes packet{42, 2, 0, 0};
  for (const std::string& text : tlvs) {
    Bytes tlv = fromHex(text);
    if (tlv[0] != 0) tlv.insert(tlv.begin() + 1, tlv.size() - 1);
    packet.insert(packet.end(), tlv.begin(), tlv.end());
  }
  packet[3] = packet.size() - 4;
  return packet;
}

Lines babel(const Lines& tlvs) { return decoded(decodeBabel, babelPacket(tlvs)); }

/// One field of each message.
Lines each(const std::string& field, const Lines& lines) {
  Lines values;
  for (const std::string& line : lines) {
    const std::size_t start = line.find(" " + field + "=") + field.size() + 2;
    values.push_back(line.substr(start, line.find(' ', start) - start));
  }
  return values;
}

const std::string kHelloTlv = "04 0000 0102 0190";
const std::string kRouterIdTlv = "06 0000 0102030405060708";
const std::string kNextHopV4Tlv = "07 01 00 0a000007";

/// `head` is the encoding, the flags, the prefix length and the number of omitted bytes.
std::string updateTlv(const std::string& head, const std::string& rest) {
  return "08 " + head + " 0640 0009 0060 " + rest;
}

TEST_CASE("each kind of Babel message is decoded") {
  CHECK(babel({kHelloTlv, "04 8000 ffff 0000"}) ==
        Lines{"hello seq=258 interval=4 unicast=0 multicast=1", "hello seq=65535 interval=0 unicast=1 multicast=1"});
  CHECK(babel({"05 03 00 0060 04b0 0000000000000007", "05 01 00 ffff 0032 0a000008"}) ==
        Lines{"ihu neighbour=seven rxcost=96 interval=12 multicast=1",
              "ihu neighbour=10.0.0.8 rxcost=65535 interval=0.5 multicast=1"});
  CHECK(babel({kRouterIdTlv, kNextHopV4Tlv, updateTlv("01 00 20 00", "0a000007")}) ==
        Lines{"update prefix=10.0.0.7/32 dst=seven wildcard=0 retraction=0 metric=96 interval=16 seq=9 "
              "router_id=01:02:03:04:05:06:07:08 next=seven multicast=1"});
  CHECK(babel({"09 00 00", "09 02 10 fd00"}) ==
        Lines{"route_request wildcard=1 multicast=1",
              "route_request prefix=fd00::/16 dst=fd00::/16 wildcard=0 multicast=1"});
  CHECK(babel({"0a 01 20 000a 7f 00 a1b2c3d4e5f60708 0a000007"}) ==
        Lines{"seqno_request prefix=10.0.0.7/32 dst=seven seq=10 hop_count=127 router_id=a1:b2:c3:d4:e5:f6:07:08 "
              "multicast=1"});
  CHECK(babel({"02 0000 0011 0064", "03 0011"}) ==
        Lines{"ack_request opaque=17 interval=1 multicast=1", "ack opaque=17 multicast=1"});
}

TEST_CASE("an IHU without an address is about the destination of a unicast") {
  const Bytes packet = babelPacket({"05 00 00 0060 0064"});
  CHECK(decoded(decodeBabel, packet, "fe80::1", "fe80::7") ==
        Lines{"ihu neighbour=seven rxcost=96 interval=1 multicast=0"});
  CHECK(decoded(decodeBabel, packet) == Lines{"ihu rxcost=96 interval=1 multicast=1"});
}

TEST_CASE("a retraction needs neither a router-id nor a next hop, and may be a wildcard") {
  CHECK(babel({"08 01 00 08 00 0064 0009 ffff 0a", "08 00 00 00 00 ffff 0009 ffff"}) ==
        Lines{"update prefix=10.0.0.0/8 dst=10.0.0.0/8 wildcard=0 retraction=1 metric=65535 interval=1 multicast=1",
              "update wildcard=1 retraction=1 metric=65535 multicast=1"});
}

TEST_CASE("a compressed prefix is expanded from the last default of its own encoding") {
  CHECK(each("prefix", babel({kRouterIdTlv, kNextHopV4Tlv, updateTlv("02 80 40 00", "fd00000100020003"),
                              updateTlv("01 80 18 00", "0a0102"), updateTlv("04 80 18 00", "c0a801"),
                              updateTlv("02 00 30 02", "00050006"), updateTlv("02 00 40 06", "0009"),
                              updateTlv("01 00 20 03", "04"), updateTlv("04 00 20 03", "05"),
                              updateTlv("01 00 0c 01", "ff"), updateTlv("01 00 08 03", ""),
                              updateTlv("03 00 80 00", "0000000000000009"), updateTlv("02 00 00 00", "")})) ==
        Lines{"fd00:1:2:3::/64", "10.1.2.0/24", "192.168.1.0/24", "fd00:5:6::/48", "fd00:1:2:9::/64", "10.1.2.4/32",
              "192.168.1.5/32", "10.240.0.0/12", "10.0.0.0/8", "fe80::9/128", "::/0"});
}

TEST_CASE("an update has the last router-id, from a TLV or from a prefix") {
  const std::string plain = updateTlv("02 00 08 00", "fd");
  CHECK(each("router_id",
             babel({kRouterIdTlv, kNextHopV4Tlv, plain, updateTlv("02 40 80 00", "fd00000000000000 1112131415161718"),
                    plain, updateTlv("01 40 20 00", "0a000001")})) ==
        Lines{"01:02:03:04:05:06:07:08", "11:12:13:14:15:16:17:18", "11:12:13:14:15:16:17:18",
              "00:00:00:00:0a:00:00:01"});
}

TEST_CASE("an update has the last next hop of its family, which is at first the sender") {
  const std::string v6 = updateTlv("02 00 08 00", "fd");
  const std::string v4 = updateTlv("01 00 08 00", "0a");
  const std::string v4ViaV6 = updateTlv("04 00 08 00", "0a");
  CHECK(each("next", babel({kRouterIdTlv, v6, "07 01 00 0a000009", v6, v4, v4ViaV6, "07 03 00 0000000000000005", v6, v4,
                            v4ViaV6})) ==
        Lines{"fe80::1", "fe80::1", "10.0.0.9", "fe80::1", "fe80::5", "10.0.0.9", "fe80::5"});
  CHECK(each("next", decoded(decodeBabel, babelPacket({kRouterIdTlv, v4, v6}), "10.0.0.3", "224.0.0.111")) ==
        Lines{"10.0.0.3"});
}

TEST_CASE("a mandatory sub-TLV hides its TLV, but not what that tells later updates") {
  CHECK(babel({kHelloTlv + " 00 01 02 0000 03 04 80808080"}) == babel({kHelloTlv}));
  CHECK(babel({kHelloTlv + " 00 80 00", "09 00 00 80 01 00", "03 0011 ff 00"}).empty());
  CHECK(babel({kRouterIdTlv + " 80 00", kNextHopV4Tlv + " 80 00", updateTlv("01 80 10 00", "0a01 80 02 08 0b"),
               updateTlv("01 00 18 02", "05")}) ==
        Lines{"update prefix=10.1.5.0/24 dst=10.1.5.0/24 wildcard=0 retraction=0 metric=96 interval=16 seq=9 "
              "router_id=01:02:03:04:05:06:07:08 next=seven multicast=1"});
}

TEST_CASE("a TLV that a receiver must ignore is no message, and the next is still read") {
  const Lines ignored{"00",
                      "01 0000",
                      "63 0102",                               // an unknown type
                      "04 0000 0102 01",                       // too short
                      kHelloTlv + " 03 04 00",                 // and so is its sub-TLV
                      "05 09 00 0060 0064 0a000001",           // an unknown encoding
                      "05 04 00 0060 0064 0a000001",           // one that is only for prefixes
                      updateTlv("09 00 08 00", "0a"),          // an unknown encoding
                      updateTlv("01 00 08 00", "0a"),          // no next hop for IPv4
                      updateTlv("02 00 10 01", "0a"),          // nothing to take the omitted byte from
                      updateTlv("04 00 21 00", "0a00000100"),  // longer than an address
                      updateTlv("00 00 00 00", ""),            // a wildcard that is no retraction
                      "08 00 00 08 00 0064 0009 ffff",         // a wildcard with a length
                      "09 00 08",
                      "0a 00 00 000a 7f 00 a1b2c3d4e5f60708"};
  for (const std::string& tlv : ignored)
    CHECK_MESSAGE(babel({kRouterIdTlv, tlv, kHelloTlv}) == babel({kHelloTlv}), tlv);
  CHECK(babel({updateTlv("02 00 08 00", "fd")}).empty());  // no router-id
}

TEST_CASE("only the whole TLVs in the body of a packet of version 2 are read") {
  const Bytes whole = babelPacket({kHelloTlv, kHelloTlv});
  for (Bytes cut = whole; !cut.empty(); cut.pop_back())
    CHECK(decoded(decodeBabel, cut).size() == (cut.size() < 4 ? 0 : (cut.size() - 4) / 8));
  const auto messagesWith = [&](std::size_t index, std::uint8_t byte) {
    Bytes changed = whole;
    changed[index] = byte;
    return decoded(decodeBabel, changed).size();
  };
  CHECK(messagesWith(0, 43) == 0);
  CHECK(messagesWith(1, 1) == 0);
  CHECK(messagesWith(3, 8) == 1);  // the second is now in the trailer
}

}  // namespace
}  // namespace termos::testing
