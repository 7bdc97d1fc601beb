#include "listing.h"
#include "support/frames.h"

namespace termos::testing {
namespace {

using frames::big;
using frames::little;

/// A vehicle's CAM in ASN.1's unaligned packed encoding, in a single-hop broadcast of GeoNetworking.
std::string camFrame(unsigned station, unsigned milliseconds, std::int64_t north, unsigned speed) {
  const std::vector<std::pair<std::uint64_t, unsigned>> parts = {{2, 8},
                                                                 {2, 8},
                                                                 {station, 32},
                                                                 {milliseconds, 16},
                                                                 {0, 4},
                                                                 {5, 8},  // up to the station's type
                                                                 {1'380'000'000 + north, 31},
                                                                 {1'910'000'000, 32},
                                                                 {0, 36},
                                                                 {100'000, 20},
                                                                 {0, 4},  // 48 north, 11 east
                                                                 {0, 9},
                                                                 {905, 12},
                                                                 {0, 7},
                                                                 {speed, 14},
                                                                 {0, 7},
                                                                 {0, 21},
                                                                 {160, 9},
                                                                 {0, 7},
                                                                 {1023, 11},
                                                                 {0, 6},
                                                                 {32'766, 16},
                                                                 {0, 11}};
  std::string cam;
  unsigned used = 0;
  for (const auto& [number, bits] : parts) {
    for (unsigned bit = bits; bit-- > 0; ++used) {
      if (used % 8 == 0) cam += '\0';
      cam.back() = static_cast<char>(cam.back() | (number >> bit & 1) << (7 - used % 8));
    }
  }
  return frames::mac(frames::kAll) + frames::mac(station) + big(0x8947, 2) + big(0x11002B01, 4) + big(0x20500080, 4) +
         big(4 + cam.size(), 2) + big(0x0100, 2) + std::string(28, 0) + big(2001, 2) + big(0, 2) + cam;
}

/// From a Sky mote to another or, with 0, to all, in IEEE 802.15.4 and 6LoWPAN.
std::string rplFrame(unsigned from, unsigned to, unsigned sequence, unsigned code, const std::string& body) {
  const auto mote = [](std::uint64_t id) { return little(0x0012740000000000 + id * 0x100010101, 8); };
  return little(to == 0 ? 0xC841 : 0xCC41, 2) + big(sequence, 1) + little(0xABCD, 2) +
         (to == 0 ? big(0xFFFF, 2) : mote(to)) + mote(from) + (to == 0 ? big(0x7A3B3A1A, 4) : big(0x7A333A, 3)) +
         big(155, 1) + big(code, 1) + big(0, 2) + body;
}

TEST_CASE("the mapping cam feeds the pack v2x, from a file, a pipe or two sniffers") {
  const Workplace place;
  const std::string file = frames::capture(frames::kEthernet, {{0, camFrame(7, 0, 0, 1389)},
                                                               {1'000'000, camFrame(7, 1000, 900, 1389)},
                                                               {1'050'000, camFrame(7, 1050, 900, 16383)}});
  place.write("one.pcap", file);
  place.write("two.pcap", file);
  const std::string listed = place.listing({"one.pcap", "--map", "cam"}, {"speed", "heading", "station_type", "y"});
  CHECK_CONTAINS(listed,
                 "0 send 7 cam #0 speed=13.89 heading=90.5 station_type=5 y=0\n1 send 7 cam #1000 speed=13.89 "
                 "heading=90.5 station_type=5 y=10.00");
  CHECK_CONTAINS(listed, "1.05 send 7 cam #1050 heading=90.5");
  for (Words words : {Words{"one.pcap"}, Words{"-"}, Words{"one.pcap", "--trace", "two.pcap"}}) {
    const bool piped = words.front() == "-";
    words.insert(words.begin(), {"replay", "v2x", "--map", "cam", "--summary", "-", "--trace"});
    const Finished result = place.termos(words, piped ? file : "");
    CHECK_MESSAGE(query(result.out, ".scenarios | [.cam_min_interval.fail, .cam_max_interval.pass]") == "[1,2]",
                  result.err);
  }
}

TEST_CASE(
    "the mapping rpl names Cooja's motes, drops a radio's repeats, and gives receives of a capture for each mote") {
  const Workplace place;
  const std::string dio = rplFrame(
      1, 0, 5, 1, big(0x1EF0, 2) + big(256, 2) + big(0x90F00000, 4) + big(0xFD, 1) + std::string(14, 0) + "\1");
  const std::string target = big(0x05120080, 4) + big(0xFD00000000000000, 8) + big(0x0212740A000A0A0A, 8);
  const std::string dao = rplFrame(10, 1, 6, 2, big(0x1E8000F1, 4) + target);
  place.write("all/1.pcap", frames::capture(frames::kLowPan, {{1000, dio}, {2000, dio}, {3100, dao}}));
  place.write("all/10.pcap", frames::capture(frames::kLowPan, {{2100, dio}, {3000, dao}}));
  const Words fields = {"rank", "grounded", "mode", "seq", "targets"};
  const std::string alone = place.listing({"all/1.pcap", "--map", "rpl"}, fields);
  CHECK_CONTAINS(alone,
                 "0.001 send 1 dio #5 rank=256 grounded=true mode=2\n0.0031 send 10 dao #6 1 seq=241 targets=[10]\n");
  CHECK_CONTAINS(alone, "rules on receives went untested");
  CHECK(place.listing({"all", "--map", "rpl"}) ==
        "0.001 send 1 dio #5\n0.0021 receive 10 dio #5 1\n0.003 send 10 dao #6 1\n0.0031 receive 1 dao #6 10\n");
}

TEST_CASE("what tshark refuses is blamed on the mapping's line, and a missing tshark is named") {
  const Workplace place;
  const std::string whole = frames::capture(frames::kEthernet, {{0, camFrame(7, 0, 0, 1)}, {1, camFrame(7, 0, 0, 1)}});
  place.write("x.pcap", whole);
  const std::string start = "format = 'tshark'\nevent = 'send'\nname = 'm'\n";
  const auto said = [&](const std::string& rest) {
    return place.listing({"x.pcap", "--map", place.write("m.toml", start + rest)});
  };
  CHECK_CONTAINS(said("node = '{eth.sauce}'\n"), "m.toml:4: tshark has no field \"eth.sauce\"");
  CHECK_CONTAINS(said("node = '{eth.src}'\nfilter = 'eth =='\n"), "m.toml:5: tshark says: ");
  CHECK_CONTAINS(said("node = '{ip.src}'\n"), "x.pcap: packet 1: the node of this send is missing");
  CHECK_CONTAINS(said("node = '{eth.src}'\nhas = ['ip.src']\n"), "2 packets matched nothing");
  CHECK_CONTAINS(place.listing({place.write("cut.pcap", whole.substr(0, whole.size() - 4)), "--map", "cam"}),
                 "ends within a packet");
  const Finished without =
      runTermos({"convert", place / "x.pcap", "--map", "cam", "-o", "-"}, {}, {.environment = {"PATH=/nowhere"}});
  CHECK(without.status == 2);
  CHECK_CONTAINS(without.err, "this mapping needs Wireshark's tshark");
}

TEST_CASE("the mapping cooja reads each form of Cooja's log, and another mapping builds on it") {
  const Workplace place;
  const std::string sent = "[INFO: App       ] Sending request 4 to fd00::212:7401:1:101\n";
  for (const char* start : {"01:02.500\tID:12\t", "0:01:02.500\tID:12\t", "62500\tID:12\t", "62500000 12 ",
                            "62500000:12:", "62500000 ID:12 "}) {
    CHECK(place.listing({place.write("log", start + sent), "--map", "cooja"}, {"src", "dst", "uid"}) ==
          "62.5 action 12 offer src=12 dst=1 uid=4\n");
  }
  place.write("log",
              "Random seed: 1\n"
              "1000 1 [INFO: RPL       ] sending a multicast-DIO with rank 128 to ff02::1a\n"
              "2000 20 [INFO: RPL       ] received a multicast-DIO from fe80::201:1:1:1, instance_id 0, DAG ID "
              "fd00::201:1:1:1, version 240, dtsn 240, rank 128\n"
              "3000 20 [INFO: RPL       ] sending a DAO seqno 241, tx count 1, lifetime 30, prefix fd00::214:14:14:14 "
              "to fd00::201:1:1:1, parent fe80::c30c:0:0:2\n"
              "4000 20 [INFO: RPL       ] Sending a DAO with sequence number 242, lifetime 30, prefix "
              "aaaa::214:14:14:14 to fe80::201:1:1:1 , parent fe80::201:1:1:1\n"
              "5000 20 battery at 71%\n");
  place.write("mine.toml",
              "use = 'cooja'\n[[rule]]\nmatch = 'battery at (?P<level>\\d+)'\nevent = 'action'\nname = "
              "'battery'\nfields = ['level']\n");
  const std::string listed = place.listing({"log", "--map", "mine.toml"}, {"rank", "target", "parent", "level"});
  CHECK_CONTAINS(listed,
                 "0.001 send 1 dio rank=128\n0.002 receive 20 dio 1 rank=128\n0.003 send 20 dao target=20 parent=2\n"
                 "0.004 send 20 dao 1 target=20 parent=1\n0.005 action 20 battery level=71\n");
  CHECK_CONTAINS(listed, "1 line matched nothing in the mapping; the first is line 1: Random seed: 1");
}

const char* const kOtherNames =
    R"({"t":1,"event":"send","node":"10.0.0.1","name":"RouteRequest","fields":{"orig":"10.0.0.1","req":5}})"
    "\n"
    R"({"t":2,"event":"send","node":"10.0.0.1","name":"RouteRequest","fields":{"orig":"10.0.0.1","req":5,"id":0}})"
    "\n";
const char* const kRenaming =
    "[rename.names]\nRouteRequest = 'rreq'\n[rename.fields]\norig = 'origin'\nRouteRequest.req = "
    "'id'\n[nodes]\n'10.0.0.1' = 'a'\n";

TEST_CASE("renaming makes a pack fit, and a live run, its recording, a replay and a cut agree") {
  const Workplace place;
  place.write("t.jsonl", kOtherNames);
  place.write("m.toml", kRenaming);
  const auto verdicts = [&](Words words, const Words& command = {}) {
    words.insert(words.end(), {"aodv", "--only", "rreq_forwarded_once", "--verdicts", "-"});
    words.insert(words.end(), command.begin(), command.end());
    return place.termos(words).out;
  };
  const std::string replayed = verdicts({"replay", "--trace", "t.jsonl", "--map", "m.toml"});
  CHECK_CONTAINS(replayed, R"("verdict":"fail","reason":"forbidden","start":1,"t":2,"roles":{"n":"a"})");
  CHECK(verdicts({"replay", "--trace", "t.jsonl"}) == "");
  CHECK(verdicts({"watch", "--map", "m.toml", "--record", "live.mcap"}, {"--", program(), "publish", "t.jsonl"}) ==
        replayed);
  CHECK(verdicts({"replay", "--trace", "live.mcap"}) == replayed);

  REQUIRE(place.termos({"convert", "t.jsonl", "-o", "raw.mcap"}).status == 0);
  REQUIRE(place.termos({"cut", "aodv", "--trace", "raw.mcap", "--map", "m.toml", "--shift", "10", "-o", "cut.jsonl"})
              .status == 0);
  CHECK_CONTAINS(verdicts({"replay", "--trace", "cut.jsonl"}), R"("start":11,"t":12,"roles":{"n":"a"})");
  CHECK_CONTAINS(place.termos({"report", "aodv", "--trace", "raw.mcap", "--map", "m.toml", "-o", "r.html"}).err,
                 "wrote r.html");
  CHECK_CONTAINS(readFile(place / "r.html"), "--map=m.toml");

  CHECK_CONTAINS(place.termos({"watch", "aodv", "--map", "cooja", "--", "true"}).err, "a live run can only be renamed");
  CHECK(place.termos({"replay", "aodv", "--trace", "t.jsonl", "--map", "m.toml", "--summary", "m.toml"}).status == 2);
  CHECK(readFile(place / "m.toml") == kRenaming);
}

TEST_CASE("among several traces a mapping takes those that it fits, and each can be shifted") {
  const Workplace place;
  place.write(
      "m.toml",
      "format = 'log'\nmatch = '(?P<t>\\S+) sent'\ntime = '{t}'\nnode = '{@file}'\nevent = 'send'\nname = 'm'\n");
  place.write("logs/a.log", "101.5 sent\n");
  place.write("logs/b.log", "101 sent\n");
  place.write("places.csv", "time,id,x,y\n1.25,a,0,0\n");
  CHECK(place.listing({"places.csv", "logs", "--map", "m.toml", "--shift", "logs=-100"}) ==
        "1 send b m\n1.25 position a\n1.5 send a m\n");
  CHECK_CONTAINS(place.listing({"places.csv", "places.csv", "--map", "m.toml"}), "it fits none of the traces");
  CHECK_CONTAINS(place.listing({"places.csv", "--shift", "other=1"}), "none of the traces has this name");
  CHECK_CONTAINS(place.listing({"places.csv", "--shift", "soon"}), "--shift must be a number of seconds");
  CHECK_CONTAINS(place.listing({"places.csv", "--shift", "9223372036"}), "out of range");
}

TEST_CASE("a message to a node that never acts is checked, and merged traces warn of a receive before its send") {
  const Workplace place;
  place.write("r.termos", "scenario s { roles a, b  m = a -> any : data(to = b)  assert within 1s { b receives m } }");
  const std::string common = "format = 'csv'\nname = 'data'\nid = '{seq}'\n";
  place.write("sent.toml",
              common + "event = 'send'\ntime = '{sent}'\nnode = '{from}'\npeer = '{to}'\nfields = ['to']\n");
  place.write("got.toml", common + "event = 'receive'\ntime = '{got}'\nnode = '{to}'\n");
  place.write("sent.csv", "sent,from,to,seq\n1,a,b,1\n2,a,dead,2\n9,a,b,3\n");
  place.write("got.csv", "got,to,seq\n1,b,1\n9,b,3\n");
  const auto replay = [&](Words words) {
    words.insert(words.begin(), {"replay", "r.termos", "--map", "sent.toml", "--map", "got.toml", "--summary", "-"});
    return place.termos(words);
  };
  for (const Words& words : {Words{"--trace", "sent.csv", "--trace", "got.csv"},
                             Words{"--trace", "got.csv", "--trace", "sent.csv", "--shift", "got.csv=1e-9"}}) {
    const Finished result = replay(words);
    CHECK_MESSAGE(query(result.out, ".scenarios.s | [.pass, .fail]") == "[2,1]", result.err);
    CHECK(result.out.find("before the send") == std::string::npos);
  }
  CHECK_CONTAINS(replay({"--trace", "got.csv", "--trace", "sent.csv"}).out, "2 receives came before the send");

  place.write("places.csv", "time,id,x,y\n5,b,0,0\n");
  CHECK_CONTAINS(place.listing({"sent.csv", "--map", "sent.toml"}), "1 node dead\n");
  CHECK(place.listing({"sent.csv", "places.csv", "--map", "sent.toml"}).starts_with("1 send a data #1 b\n2 send"));
}

TEST_CASE("a sorted log is checked as it is written") {
  const Workplace place;
  place.write("m.toml",
              "format = 'log'\nsorted = true\nmatch = '(?P<t>\\S+) (?P<what>.*)'\ntime = '{t}'\nnode = 'a'\nevent = "
              "'action'\nname = '{what}'\n");
  place.write("r.termos", "scenario s { roles n  n does ask  assert within 1s { n does answer } }");
  Process replay({program(), "replay", "r.termos", "--trace", "-", "--map", "m.toml", "--verdicts", "-"},
                 {.folder = place.path()});
  replay.write("1 ask\n5 idle\n");
  replay.awaitOut("deadline");
  replay.write("4 idle\n");
  CHECK_CONTAINS(replay.wait().err, "standard input:3: time goes back");
}

}  // namespace
}  // namespace termos::testing
