#include <doctest/doctest.h>

#include "transcript.h"

namespace termos::testing {
namespace {

const std::string kUdp = " 1388 028e 000a 0000 abcd";  // from port 5000 to 654, with two bytes
const std::string kAddressesV4 = " 0a000001 0a000002";
const std::string kAddressesV6 = " fe800000000000000000000000000001 ff020000000000000000000000000009";

/// What is read from a packet, in a few words.
std::string described(const Bytes& bytes) {
  const auto packet = readIpPacket(readerOf(bytes));
  if (!packet) return "malformed";
  const IpHeader& header = packet->header;
  std::ostringstream text;
  text << header.source.text() << " > " << header.destination.text() << " ttl " << +header.ttl;
  if (header.isFragment())
    text << " fragment " << header.identification << "+" << header.fragmentOffset << (header.moreFragments ? "…" : "");
  if (packet->cutShort) text << " cut";
  if (const auto udp = readUdpPacket(*packet)) {
    text << " udp " << udp->sourcePort << ">" << udp->destinationPort << " " << udp->payload.left()
         << (udp->cutShort ? "…" : "");
  }
  return text.str();
}

std::string described(const std::string& hex) { return described(fromHex(hex)); }

TEST_CASE("an address is read and written as text") {
  for (const char* text : {"10.1.0.255", "0.0.0.0", "::", "fe80::200:ff:fe00:1", "2001:db8::1:0:0:1"})
    CHECK(address(text).text() == text);
  for (const char* text : {"", "10.1", "10.1.0.256", "fe80::1::2", "node7"}) CHECK_FALSE(IpAddress::parse(text));
  CHECK(address("10.1.0.7") == IpAddress::v4(0x0A010007));
  CHECK(address("10.1.0.7").asV4() == 0x0A010007);
  CHECK(address("0.0.0.0") != address("::"));
  CHECK(IpPrefix::of(address("10.255.3.4"), 11).text() == "10.224.0.0/11");
}

TEST_CASE("multicast and link-local addresses are told from others") {
  for (const char* text : {"224.0.0.111", "239.1.1.1", "ff02::1"}) CHECK(address(text).isMulticast());
  for (const char* text : {"255.255.255.255", "223.0.0.1", "e000::1"}) CHECK_FALSE(address(text).isMulticast());
  for (const char* text : {"169.254.1.1", "fe80::1", "febf::1"}) CHECK(address(text).isLinkLocal());
  for (const char* text : {"254.128.0.1", "fec0::1", "a9fe::1"}) CHECK_FALSE(address(text).isLinkLocal());
}

TEST_CASE("an IPv4 packet is read past its options and without the link's padding") {
  const std::string whole = "10.0.0.1 > 10.0.0.2 ttl 64 udp 5000>654 2";
  CHECK(described("4500 001e 0007 4000 40 11 0000" + kAddressesV4 + kUdp + " 000000") == whole);
  CHECK(described("4600 0022 0007 0000 40 11 0000" + kAddressesV4 + " 01010100" + kUdp) == whole);
  CHECK(described("4500 0000 0007 0000 40 11 0000" + kAddressesV4 + kUdp) == whole);
  CHECK(described("4500 001e 0007 0000 40 06 0000" + kAddressesV4 + kUdp) == "10.0.0.1 > 10.0.0.2 ttl 64");
}

TEST_CASE("an IPv6 packet is read past its extension headers") {
  const std::string whole = "fe80::1 > ff02::9 ttl 255 udp 5000>654 2";
  CHECK(described("60000000 000a 11 ff" + kAddressesV6 + kUdp + " 0000") == whole);
  const std::string hopByHop = " 2b 00 010400000000", routing = " 33 01 0000000000000000000000000000",
                    authentication = " 3c 01 00000000000000000000", options = " 11 00 010400000000";
  CHECK(described("60000000 0036 00 ff" + kAddressesV6 + hopByHop + routing + authentication + options + kUdp) ==
        whole);
}

TEST_CASE("only the first fragment has a UDP header") {
  const std::string longUdp = " 1388 028e 0100 0000 abcd";
  CHECK(described("4500 001e 0007 2000 40 11 0000" + kAddressesV4 + longUdp) ==
        "10.0.0.1 > 10.0.0.2 ttl 64 fragment 7+0… udp 5000>654 2…");
  CHECK(described("4500 001e 0007 0002 40 11 0000" + kAddressesV4 + kUdp) ==
        "10.0.0.1 > 10.0.0.2 ttl 64 fragment 7+16");
  CHECK(described("60000000 0012 2c ff" + kAddressesV6 + " 11 00 0001 00010000" + longUdp) ==
        "fe80::1 > ff02::9 ttl 255 fragment 65536+0… udp 5000>654 2…");
  CHECK(described("60000000 0012 2c ff" + kAddressesV6 + " 3c 00 0010 00010000" + kUdp) ==
        "fe80::1 > ff02::9 ttl 255 fragment 65536+16");
}

TEST_CASE("a packet that is cut short says so, and impossible headers are refused") {
  for (const std::string& headers : {"4500 001e 0007 0000 40 11 0000" + kAddressesV4,
                                     "60000000 0012 00 ff" + kAddressesV6 + " 11 00 010400000000"}) {
    Bytes bytes = fromHex(headers + kUdp);
    while (!bytes.empty()) {
      bytes.pop_back();
      const auto packet = readIpPacket(readerOf(bytes));
      REQUIRE(packet.has_value() == (bytes.size() >= fromHex(headers).size()));
      if (packet) CHECK(packet->cutShort);
    }
  }
  for (const char* start : {"5500 001e", "4400 001e", "4500 0013"})
    CHECK(described(start + (" 0007 0000 40 11 0000" + kAddressesV4) + kUdp) == "malformed");
  CHECK(described("4500 001c 0007 0000 40 11 0000" + kAddressesV4 + " 1388 028e 0007 0000") ==
        "10.0.0.1 > 10.0.0.2 ttl 64");
}

TEST_CASE("neighbour discovery is told from other ICMPv6") {
  const auto discovers = [](const std::string& protocol, const std::string& type) {
    const Bytes bytes = fromHex("60000000 0004 " + protocol + " ff" + kAddressesV6 + type + "00 0000");
    return isNeighbourDiscovery(readIpPacket(readerOf(bytes)).value());
  };
  for (const char* type : {"85", "87", "89"}) CHECK(discovers("3a", type));
  for (const char* type : {"80", "84", "8a", "9b"}) CHECK_FALSE(discovers("3a", type));  // the last is RPL's
  CHECK_FALSE(discovers("11", "87"));
}

TEST_CASE("a decoder is found by the destination port, or else by the source port") {
  PortDecoders decoders;
  CHECK(decoders.find({5000, 5001}) == nullptr);
  decoders.set(5000, Reach::Routed, {});
  CHECK(decoders.find({5000, 5001})->reach == Reach::Routed);
  for (const std::uint16_t port : {654, 698, 269, 6696, 521})
    CHECK(decoders.find({5000, port})->reach == Reach::OneHop);
}

}  // namespace
}  // namespace termos::testing
