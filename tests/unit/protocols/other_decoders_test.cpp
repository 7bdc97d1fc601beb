// Packets that ns-3 never writes. Those that it does write are decoded in tests/simulators.

#include <doctest/doctest.h>

#include "transcript.h"

namespace termos::testing {
namespace {

const std::string kSeven = " fe800000000000000000000000000007 ";
const std::string kNetwork = " fd000001000000000000000000000000 ";
const std::string kNowhere = " 00000000000000000000000000000000 ";

TEST_CASE("OLSR over IPv6 has longer addresses") {
  CHECK(decoded(decodeOlsr, fromHex("0000 0001 02 86 003c" + kSeven + "ff 00 0005 002a 0000" + kNetwork + kSeven)) ==
        Lines{"tc origin=seven seq=5 hops=0 ttl=255 validity=6 ansn=42 advertised=fd00:1::,seven "
              "sender_address=fe80::1"});
}

TEST_CASE("a packet of RFC 5444 on DSDV's port is not taken for DSDV") {
  CHECK(decoded(decodeDsdv, fromHex("0a000007 00000002 00000004"), "10.0.0.1", "10.0.0.255") ==
        Lines{"dsdv_update dst=seven metric=2 seq=4"});
  CHECK(decoded(decodeDsdv, fromHex("08 0001 00 43 0009 01 0000 0000"), "10.0.0.1", "224.0.0.109").empty());
}

TEST_CASE("each entry of RIPng is a message, with the next hop that was named before it") {
  const std::string route = kNetwork + "0003 20 02";
  const std::string line = "ripng_update prefix=fd00:1::/32 dst=fd00:1::/32 metric=2 tag=3 next=";
  CHECK(decoded(decodeRipng, fromHex("02 01 0000" + route + kSeven + "0000 00 ff" + route + kNowhere + "0000 00 ff" +
                                     route + "00")) == Lines{line + "fe80::1", line + "seven", line + "fe80::1"});
  CHECK(decoded(decodeRipng, fromHex("01 01 0000" + kNowhere + "0000 00 10")) == Lines{"ripng_request wildcard=1"});
  CHECK(decoded(decodeRipng, fromHex("01 01 0000" + kSeven + "0000 80 00" + kSeven + "0000 81 00")) ==
        Lines{"ripng_request prefix=fe80::7/128 dst=seven wildcard=0"});
  CHECK(decoded(decodeRipng, fromHex("02 02 0000" + route)).empty());
}

}  // namespace
}  // namespace termos::testing
