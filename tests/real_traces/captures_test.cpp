#include <csignal>

#include "listing.h"
#include "support/frames.h"

namespace termos::testing {
namespace {

using namespace frames;

const Bytes kAsked = request(1, 1, 3, 0);
const Bytes kPassedOn = request(2, 1, 3, 1);
const std::string kFlood =
    "1 send a rreq #1 origin=a hops=0\n1.0001 receive b rreq #1 a origin=a hops=0\n"
    "2 send b rreq #2 origin=a hops=1\n2.0001 receive a rreq #2 b origin=a hops=1\n";

Bytes dataAt(unsigned ttl, unsigned checksum = 0) { return ip(1, 3, udp(9, "hello", checksum), ttl); }

/// a asks, and b passes the request on. b's clock is ahead by `error`.
void writeFlood(const Workplace& place, LinkType type, const std::function<Bytes(bool, unsigned, const Bytes&)>& wrap,
                std::int64_t error = 0) {
  place.write("run/a.pcap",
              capture(type, {{1'000'000, wrap(false, 1, kAsked)}, {2'000'100, wrap(true, 2, kPassedOn)}}));
  place.write("run/b.pcap", capture(type, {{1'000'100 + error, wrap(true, 1, kAsked)},
                                           {2'000'000 + error, wrap(false, 2, kPassedOn)}}));
}

Bytes onEthernet(bool /*received*/, unsigned from, const Bytes& packet) {
  return ethernet(from, kAll, packet) + "padding";
}
Bytes onCooked(bool received, unsigned from, const Bytes& packet) { return cooked(received ? 1 : 4, from, packet); }

TEST_CASE("a capture for each node gives sends and their receives, at every link layer") {
  const std::vector<std::pair<LinkType, std::function<Bytes(bool, unsigned, const Bytes&)>>> layers = {
      {kEthernet, onEthernet},
      {kEthernet, [](bool, unsigned from,
                     const Bytes& packet) { return ethernet(from, kAll, packet).insert(12, big(0x81000007, 4)); }},
      {kCooked, onCooked},
      {kCooked2, [](bool in, unsigned from, const Bytes& packet) { return cooked2(in ? 1 : 4, from, 3, packet); }},
      {kRawIp, [](bool, unsigned, const Bytes& packet) { return packet; }},
      {kWifi, [](bool, unsigned from, const Bytes& packet) { return wifi(from, kAll, 1, false, packet); }},
      {kRadiotap,
       [](bool in, unsigned from, const Bytes& packet) { return radiotap(in, wifi(from, kAll, 1, false, packet)); }},
  };
  for (const auto& [type, wrap] : layers) {
    CAPTURE(type);
    const Workplace place;
    writeFlood(place, type, wrap);
    place.write("run/notes.txt", "no capture");
    CHECK(place.listing({"run"}, {"origin", "hops"}) == kFlood);
    CHECK_CONTAINS(place.listing({"run/"}, {"interface"}), type == kCooked2 ? "interface=3" : "interface=1");
  }
}

TEST_CASE("pcapng, gzip and tcpdump's pipe give what the file gives") {
  const Workplace place;
  place.write("net.pcap",
              capture(kEthernet, {{1, ethernet(1, kAll, kAsked)}, {2, ethernet(3, kAll, request(3, 1, 3, 1))}}));
  const std::string plain = place.listing({"net.pcap"}, {"dst"});
  CHECK_CONTAINS(plain, "1e-06 send 10.0.0.1 rreq #1 dst=10.0.0.3\n2e-06 send 10.0.0.3 rreq #2 dst=10.0.0.3\n");
  CHECK_CONTAINS(plain, "rules on receives went untested");
  const std::string events = plain.substr(0, plain.find("warning") - 10);
  const std::string next = run({"tshark", "-r", place / "net.pcap", "-F", "pcapng", "-w", "-"}).out;
  CHECK_CONTAINS(place.listing({place.write("ng", next)}, {"dst"}), events);
  CHECK_CONTAINS(place.listing({place.write("ng.gz", run({"gzip"}, next).out)}, {"dst"}), events);
  CHECK_CONTAINS(
      place.listing({"-"}, {"dst"}, run({"tcpdump", "-r", "-", "-w", "-"}, readFile(place / "net.pcap")).out), events);
}

TEST_CASE("a pipe's packets are checked as they come, and Ctrl-C ends the wait in the middle of one") {
  const Workplace place;
  const std::string rule =
      place.write("r.termos", "scenario s { roles n  n -> any : rreq  assert within 1s { n -> any : rrep } }");
  Process replay({program(), "replay", rule, "--trace", "-", "--verdicts", "-"});
  const Bytes frame = ethernet(1, kAll, kAsked);
  const Bytes all = capture(kEthernet, {{0, frame}, {5'000'000, frame}, {6'000'000, frame}});
  replay.write(all.substr(0, all.size() - 9));
  replay.awaitOut("deadline");
  replay.signal(SIGINT);
  CHECK_CONTAINS(replay.wait().err, "interrupted");
}

TEST_CASE("retries, overheard unicasts and damaged frames are no new messages, and data keeps its uid") {
  const Workplace place;
  const auto hop = [](bool in, unsigned from, bool retry, unsigned flags = 0) {
    return radiotap(in, wifi(from, from + 1, 7, retry, dataAt(65 - from, in ? 0x1234 : 0)), flags);
  };
  const Bytes hello = radiotap(false, wifi(3, kAll, 1, false, ip(3, kAll, udp(9, ""))));
  place.write(
      "run-0-0.pcap",
      capture(kRadiotap, {{100, hop(false, 1, false)}, {300, hop(false, 1, true)}, {600, hop(true, 2, false)}}));
  place.write("run-1-0.pcap",
              capture(kRadiotap, {{200, hop(true, 1, false)}, {400, hop(true, 1, true)}, {500, hop(false, 2, false)}}));
  place.write("run-2-0.pcap",
              capture(kRadiotap, {{550, hop(true, 2, false, 0x40)}, {700, hop(true, 2, true)}, {800, hello}}));
  CHECK(place.listing({"."}, {"src", "dst", "uid", "ttl", "broadcast"}) ==
        "0.0001 send 0 data #1 1 src=0 dst=2 uid=1 ttl=64 broadcast=false\n"
        "0.0002 receive 1 data #1 0 src=0 dst=2 uid=1 ttl=64 broadcast=false\n"
        "0.0005 send 1 data #2 2 src=0 dst=2 uid=1 ttl=63 broadcast=false\n"
        "0.0007 receive 2 data #2 1 src=0 dst=2 uid=1 ttl=63 broadcast=false\n"
        "0.0008 send 2 data #3 src=2 dst=10.0.0.255 uid=2 ttl=64 broadcast=true\n");
  CHECK_CONTAINS(place.listing({"run-1-0.pcap"}), "0.0002 receive 1 data #1 10.0.0.1\n");
  CHECK_CONTAINS(place.listing({".", "--capture", "network"}),
                 "0.0001 send 10.0.0.1 data #1 02:00:00:00:00:02\n0.0005 send");
}

TEST_CASE("equal packets that queue up keep their own uids, and each receive pairs with the latest send") {
  const Workplace place;
  const Bytes first = ethernet(1, 2, dataAt(64));
  const Bytes second = ethernet(2, 3, dataAt(63));
  place.write("a.pcap", capture(kEthernet, {{100, first}, {300, first}}));
  place.write("b.pcap", capture(kEthernet, {{200, first}, {400, first}, {500, second}, {700, second}}));
  place.write("c.pcap", capture(kEthernet, {{600, second}, {800, second}}));
  place.write("c.toml", "[nodes]\n\"02:00:00:00:00:03\" = \"c\"\n");
  CHECK_CONTAINS(place.listing({"."}), "c.pcap shows no frame of its own");
  CHECK(place.listing({".", "--map", "c.toml"}, {"uid"}) ==
        "0.0001 send a data #1 b uid=1\n0.0002 receive b data #1 a uid=1\n0.0003 send a data #2 b uid=2\n"
        "0.0004 receive b data #2 a uid=2\n0.0005 send b data #3 c uid=1\n0.0006 receive c data #3 b uid=1\n"
        "0.0007 send b data #4 c uid=2\n0.0008 receive c data #4 b uid=2\n");
}

TEST_CASE("Babel over IPv6 gives an event for each message, also from an aggregate of Wi-Fi") {
  const Workplace place;
  const Bytes hello = big(0x0406, 2) + big(0, 2) + big(77, 2) + big(400, 2);
  const Bytes packet = snap(ip6(1, kAll, udp(6696, big(0x2A02, 2) + big(16, 2) + hello + hello)));
  const Bytes part = mac(kAll) + mac(1) + big(packet.size(), 2) + packet;
  const Bytes frame = big(0x88000000, 4) + mac(kAll) + mac(1) + mac(0) + big(0, 2) + little(0x80, 2) + part +
                      Bytes((4 - part.size() % 4) % 4, 0) + part;
  const std::string listed = place.listing({place.write("net.pcap", capture(kWifi, {{0, frame}}))}, {"seq"});
  CHECK_CONTAINS(listed, "0 send fe80::1 hello #1 seq=77\n0 send fe80::1 hello #2 seq=77\n");
  CHECK_CONTAINS(listed, "hello #4");
}

TEST_CASE("clocks that differ are found out, and --shift mends them") {
  const Workplace place;
  writeFlood(place, kCooked, onCooked, -250'000);
  const Finished skewed = place.termos({"convert", "run", "-o", "-"});
  CHECK(skewed.status == 3);
  CHECK_CONTAINS(skewed.err, "--shift run/b.pcap=0.2499");
  CHECK(place.listing({"run", "--shift", "b=0.25"}, {"origin", "hops"}) == kFlood);

  writeFlood(place, kEthernet, onEthernet, -250'000);
  CHECK_CONTAINS(place.listing({"run"}), "so all were taken for captures of the whole network");
  CHECK(place.termos({"convert", "run", "-o", "-", "--capture", "node"}).status == 2);
  place.write("n.toml", "[nodes]\n10.0.0.1 = \"a\"\n\"10.0.0.2\" = \"b\"\n");
  CHECK_CONTAINS(place.listing({"run", "--map", "n.toml"}), "0.7501 receive b rreq #1 a\n1 send a rreq #1\n");
}

TEST_CASE("where only sends can be seen, rules on receives give no verdict, in a recording and a cut either") {
  const Workplace place;
  place.write("r.termos",
              "scenario heard { roles n  n -> any : rreq(hops = 0)  assert within 0.5s { any -> n : rreq } }\n"
              "scenario once { roles n  n -> any : rreq(hops = 1)  assert false }\n");
  place.write("net.pcap",
              capture(kEthernet, {{0, ethernet(1, kAll, kAsked)}, {2'000'000, ethernet(2, kAll, kPassedOn)}}));
  REQUIRE(place.termos({"convert", "net.pcap", "-o", "net.mcap"}).status == 0);
  for (const char* trace : {"net.pcap", "-", "net.mcap"}) {
    CAPTURE(trace);
    const Finished result = place.termos({"replay", "r.termos", "--trace", trace, "--summary", "-", "--fail-fast"},
                                         trace[0] == '-' ? readFile(place / "net.pcap") : "");
    CHECK(query(result.out, "[.scenarios.heard.fail, .scenarios.once.fail]") == "[0,1]");
    CHECK_CONTAINS(result.out, "heard: not tested: it is a rule on receives");
  }
  CHECK(place.termos({"replay", "r.termos", "--trace", "net.pcap", "--only", "heard", "--require-coverage"}).status ==
        3);
  CHECK_CONTAINS(place.termos({"cut", "r.termos", "--trace", "net.pcap", "-o", "cut.jsonl"}).err, "once");
  REQUIRE(place.termos({"convert", "net.pcap", "-o", "net.jsonl"}).status == 0);
  CHECK(place.termos({"replay", "r.termos", "--trace", "net.jsonl", "--only", "heard"}).status == 1);
  CHECK(place.termos({"replay", "r.termos", "--trace", "net.jsonl", "--only", "heard", "--sends-only"}).status == 0);
}

TEST_CASE("a capture that cannot be read whole says why") {
  const Workplace place;
  const Bytes frame = ethernet(1, kAll, kAsked);
  const Bytes whole = capture(kEthernet, {{1, frame}, {2, frame}, {3, frame}});
  const auto check = [&](const Bytes& file, int status, const std::string& words) {
    const Finished result = place.termos({"convert", place.write("x.pcap", file), "-o", "-"});
    CHECK_MESSAGE(result.status == status, result.err);
    CHECK_CONTAINS(result.err, words);
  };
  check(whole.substr(0, whole.size() - 3), 3, "the capture is cut short");
  check(whole.substr(0, 10), 3, "the capture is cut short");
  check(whole + little(4, 8) + little(0x7FFFFFFF, 4) + little(9, 4), 2, "x.pcap: packet 4: ");
  check(capture(kEthernet, {{9'000'000, frame}, {1, frame}}), 2, "packet 2: time goes back");
  check(capture(kEthernet, {{1, frame.substr(0, 50)}}), 3, "captured in part");
  check(capture(kEthernet, {{1, mac(kAll) + mac(1) + big(0x8947, 2)}}), 3, "1 frame held no IP");
  check(capture(kLowPan, {{1, frame}}), 2, "--map rpl");
  place.write("one/a-0-0.pcap", whole);
  place.write("one/b-0-0.pcap", whole);
  CHECK_CONTAINS(place.listing({"one"}), "are they of different runs?");
  CHECK(place.termos({"replay", "aodv", "--trace", "one", "--summary", "one/a-0-0.pcap"}).status == 2);
  CHECK(readFile(place / "one/a-0-0.pcap") == whole);
}

}  // namespace
}  // namespace termos::testing
