#include "reading.h"

namespace termos::testing {
namespace {

/// A packet from 0 to 2 through 1, at every layer.
constexpr std::string_view kTwoHops = R"(v 0 eval {set sim_annotation {r 1.0 begins}}
s 1.000000000 _0_ AGT  --- 7 cbr 200 [0 0 0 0] ------- [0:0 2:0 32 0] [0] 0 2
r 1.000000000 _0_ RTR  --- 7 cbr 200 [0 0 0 0] ------- [0:0 2:0 32 0] [0] 0 2
s 1.100000000 _0_ RTR  --- 7 cbr 220 [0 0 0 0] ------- [0:0 2:0 30 1] [0] 0 2
s 1.150000000 _0_ MAC  --- 0 ARP 86 [0 ffffffff 0 806] ------- [REQUEST 0/0 0/1]
s 1.160000000 _0_ MAC  --- 0 RTS 44 [b2e 1 0 0]
s 1.200000000 _0_ MAC  --- 7 cbr 278 [13a 1 0 800] ------- [0:0 2:0 30 1] [0] 0 2
r 1.300000000 _1_ MAC  --- 7 cbr 220 [13a 1 0 800] ------- [0:0 2:0 30 1] [0] 1 2
SFf 1.35000 _1_ 7 [0 -> 2] 1 to 2
r 1.400000000 _1_ RTR  --- 7 cbr 220 [13a 1 0 800] ------- [0:0 2:0 30 1] [0] 1 2
f 1.400000000 _1_ RTR  --- 7 cbr 220 [13a 1 0 800] ------- [0:0 2:0 29 2] [0] 1 2
s 1.500000000 _1_ MAC  --- 7 cbr 278 [13a 2 1 800] ------- [0:0 2:0 29 2] [0] 1 2
r 1.600000000 _2_ MAC  --- 7 cbr 220 [13a 2 1 800] ------- [0:0 2:0 29 2] [0] 2 2
r 1.700000000 _2_ AGT  --- 7 cbr 220 [13a 2 1 800] ------- [0:0 2:0 29 2] [0] 2 2
)";

TEST_CASE("an ns-2 trace gives each hop once at the routing layer unless told another") {
  CHECK(spelt(kTwoHops) == R"(1.1 send 0 data id=1 peer=1 src=0 dst=2 uid=7 ttl=30 broadcast=false type=cbr
1.4 receive 1 data id=1 peer=0 src=0 dst=2 uid=7 ttl=30 broadcast=false type=cbr
1.4 send 1 data id=2 peer=2 src=0 dst=2 uid=7 ttl=29 broadcast=false type=cbr
1.7 receive 2 data id=2 peer=1 src=0 dst=2 uid=7 ttl=29 broadcast=false type=cbr
)");
  CHECK(spelt(kTwoHops, {.layer = "agt"}) == R"(1 send 0 data id=1 src=0 dst=2 uid=7 ttl=32 broadcast=false type=cbr
1.7 receive 2 data id=1 peer=1 src=0 dst=2 uid=7 ttl=29 broadcast=false type=cbr
)");
  CHECK(spelt(kTwoHops, {.layer = "MAC"}) ==
        R"(1.2 send 0 data id=1 peer=1 src=0 dst=2 uid=7 ttl=30 broadcast=false type=cbr
1.3 receive 1 data id=1 peer=0 src=0 dst=2 uid=7 ttl=30 broadcast=false type=cbr
1.5 send 1 data id=2 peer=2 src=0 dst=2 uid=7 ttl=29 broadcast=false type=cbr
1.6 receive 2 data id=2 peer=1 src=0 dst=2 uid=7 ttl=29 broadcast=false type=cbr
1.7 tick
)");
}

TEST_CASE("AODV in ns-2 has the names and fields of the ns-3 adapter") {
  CHECK(spelt(R"(s 1.0 _10_ RTR  --- 0 AODV 48 [0 0 0 0] ------- [10:255 -1:255 30 0] [0x2 1 3 [5 0] [10 4]] (REQUEST)
r 1.1 _5_ RTR  --- 0 AODV 48 [0 ffffffff a 800] ------- [10:255 -1:255 30 0] [0x2 1 3 [5 0] [10 4]] (REQUEST)
s 1.2 _5_ RTR  --- 0 AODV 44 [0 0 0 0] ------- [5:255 10:255 30 10] [0x4 1 [5 6] 10.000000] (REPLY)
s 1.3 _5_ RTR  --- 0 AODV 44 [0 0 0 0] ------- [5:255 -1:255 1 0] [0x1 1 [5 6] 4.000000] (HELLO)
D 1.4 _5_ RTR  CBK 9 cbr 220 [13a a 5 800] ------- [3:0 10:0 29 10] [60] 1 1
s 1.4 _5_ RTR  --- 0 AODV 32 [0 0 0 0] ------- [5:255 -1:255 1 0] [0x8 1 [10 0] 0.000000] (ERROR)
s 1.5 _5_ RTR  --- 0 AODV 48 [0 0 0 0] ------- [5:255 -1:255 1 0] [0x8 3 [10 2] 0.000000] (ERROR)
)") == R"(1 send 10 rreq id=1 origin=10 dst=5 id=3 origin_seq=4 dst_seq=0 hops=0 ttl=30 dst_only=false unknown_seq=true
1.1 receive 5 rreq id=1 peer=10 origin=10 dst=5 id=3 origin_seq=4 dst_seq=0 hops=0 ttl=30 dst_only=false unknown_seq=true
1.2 send 5 rrep id=2 peer=10 origin=10 dst=5 dst_seq=6 hops=0
1.3 send 5 hello id=3 origin=5 seq=6
1.4 action 5 txfail next=10 src=3 dst=10 uid=9
1.4 action 5 drop reason=CBK src=3 dst=10 uid=9 type=cbr
1.4 send 5 rerr id=4 unreachable=[10]
1.5 send 5 rerr id=5 unreachable=[2,10]
warning: trace: `unreachable` is incomplete in 1 rerr message: ns-2 prints only the first two destinations
)");
}

TEST_CASE("the new format of ns-2 has positions on its packets' lines") {
  CHECK(spelt("s -t 1.2 -Hs 5 -Hd 10 -Ni 5 -Nx 6.50 -Ny 7.00 -Nz 0.00 -Ne -1.000000 -Nl RTR -Nw --- -Ma 0 -Md 0 -Ms 0 "
              "-Mt 0 -Is 5.255 -Id 10.255 -It AODV -Il 44 -If 0 -Ii 0 -Iv 30 -P aodv -Pt 0x4 -Ph 2 -Pd 8 -Pds 6 "
              "-Pl 10.000000 -Pc REPLY \n") ==
        "1.2 position 5 6.5 7\n1.2 send 5 rrep id=1 peer=10 origin=10 dst=8 dst_seq=6 hops=1\n");
}

TEST_CASE("movement lines of an ns-2 trace are sampled among its packets") {
  CHECK(linesWith(spelt("M 0.00000 0 (0.00, 0.00, 0.00), (100.00, 0.00), 2.00\n" + std::string(kTwoHops)),
                  "position") == "0 position 0 0 0 speed=2\n1 position 0 2 0 speed=2\n");
}

TEST_CASE("what an ns-2 trace lacks is said") {
  CHECK_CONTAINS(spelt(linesWith(kTwoHops, "AGT")),
                 "doubt: trace: no packet is traced at layer rtr; the trace has agt");
  CHECK_CONTAINS(spelt(kTwoHops.substr(kTwoHops.find("SFf"))), "warning: trace: no send was found for 1 receive");
  CHECK_CONTAINS(spelt(kTwoHops, {.layer = "phy"}), "error: --layer must be agt, rtr or mac");
  CHECK_CONTAINS(spelt("+ 1.84375 0 2 cbr 210 ------- 0 0.0 3.1 225 610\n"), "packets on wired links are not read");
  for (const char* line : {"r 1.8", "r 1.8 _2_ AGT  --- 7 cbr 220 [13a", "s 1.8 -s 0 -d -1 -p AODV -k RTR\n"}) {
    CHECK_CONTAINS(spelt(std::string(kTwoHops) + line), "error: trace:15: ");
  }
}

}  // namespace
}  // namespace termos::testing
