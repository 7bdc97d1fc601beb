#include <map>
#include <sstream>

#include "converted.h"

namespace termos::testing {
namespace {

/// Writes FORMAT.tr, and gives what the script printed.
std::string simulate(const TemporaryFolder& folder, const std::string& routing, const std::string& format,
                     const std::string& movement = "1") {
  return make(folder, {"ns", sourcePath("tests/real_traces/manet.tcl"), routing, format, format + ".tr", movement});
}

/// The sends, receives and actions.
std::vector<Json> packetsOf(const TemporaryFolder& folder, const std::string& trace) {
  std::vector<Json> packets;
  for (const std::string& line : splitLines(make(folder, {program(), "convert", trace, "-o", "-"}))) {
    if (contains(line, R"("name":)")) packets.push_back(Json::parse(line));
  }
  return packets;
}

Json replayAodv(const TemporaryFolder& folder, const std::string& trace, int status) {
  const Finished replay = runTermos({"replay", "aodv", "--trace", folder / trace, "--summary", "-"});
  CHECK_MESSAGE(replay.status == status, replay.err);
  return Json::parse(replay.out).at("scenarios");
}

TEST_CASE("the aodv pack passes on ns-2's traces in both formats and catches a fault planted in one") {
  const TemporaryFolder folder;
  simulate(folder, "AODV", "old");
  simulate(folder, "AODV", "new");
  const Json scenarios = replayAodv(folder, "old.tr", 0);
  CHECK(replayAodv(folder, "new.tr", 0) == scenarios);
  for (const char* rule : {"rreq_forwarded_once", "rreq_hop_count", "rrep_hop_count", "destination_answers",
                           "own_sequence_number", "broken_route_handled", "loop_free"}) {
    CHECK_MESSAGE(scenarios.at(rule).at("pass") > 0, rule);
  }

  std::string trace = readFile(folder / "old.tr");
  const std::size_t forwarded = trace.find("[0x2 2 ");
  REQUIRE(forwarded != std::string::npos);
  folder.write("stuck.tr", trace.replace(forwarded, 7, "[0x2 1 "));
  CHECK(replayAodv(folder, "stuck.tr", 1).at("rreq_hop_count").at("fail") >= 1);
}

TEST_CASE("each packet that ns-2 receives was sent by its last hop and both formats agree") {
  for (const char* routing : {"AODV", "DSR", "DSDV"}) {
    CAPTURE(std::string(routing));
    const TemporaryFolder folder;
    simulate(folder, routing, "old");
    simulate(folder, routing, "new");
    const std::vector<Json> packets = packetsOf(folder, "old.tr");
    const std::vector<Json> newer = packetsOf(folder, "new.tr");
    const auto [one, other] = std::ranges::mismatch(packets, newer);
    CHECK_MESSAGE((one == packets.end() && other == newer.end()), (one == packets.end() ? "" : one->dump()), " and ",
                  (other == newer.end() ? "" : other->dump()));

    std::map<int, const Json*> sends;
    std::size_t delivered = 0;
    for (const Json& packet : packets) {
      if (packet["event"] == "send") sends[packet["id"]] = &packet;
      if (packet["event"] != "receive") continue;
      REQUIRE_MESSAGE(sends.contains(packet["id"]), packet.dump());
      const Json& send = *sends[packet["id"]];
      REQUIRE_MESSAGE((send["node"] == packet["peer"] && send["name"] == packet["name"] &&
                       send.value("peer", packet["node"]) == packet["node"]),
                      send.dump(), packet.dump());
      delivered += packet["name"] == "data" && packet["fields"]["dst"] == packet["node"] ? 1 : 0;
    }
    const auto isDelivery = [](const std::string& line) { return line.starts_with("r ") && contains(line, " AGT "); };
    CHECK(delivered > 100);
    CHECK(delivered == std::ranges::count_if(splitLines(readFile(folder / "old.tr")), isDelivery));
  }
}

TEST_CASE("the physical layer's lines of 802_11Ext change nothing") {
  const TemporaryFolder folder;
  make(folder, {"ns", sourcePath("tests/real_traces/manet.tcl"), "AODV", "old", "old.tr", "1", "Ext"});
  CHECK_CONTAINS(make(folder, {"grep", "-m1", "PHY.*ARP", "old.tr"}), "REQUEST");
  folder.write("without.tr", make(folder, {"grep", "-v", " PHY ", "old.tr"}));
  const std::vector<Json> packets = packetsOf(folder, "old.tr");
  CHECK(packets.size() > 1000);
  CHECK((packets == packetsOf(folder, "without.tr")));
}

TEST_CASE("a file of setdest puts the nodes where ns-2 puts them") {
  const TemporaryFolder folder;
  folder.write("moves.tcl", make(folder, {"setdest", "-v", "1", "-n", "20", "-p", "1", "-M", "30", "-t", "30", "-x",
                                          "999", "-y", "599"}));
  const std::string printed = simulate(folder, "AODV", "old", "moves.tcl");
  const std::vector<Json> events = converted(folder, {"moves.tcl", "--sample-until=30"});
  std::size_t compared = 0;
  for (const std::string& line : splitLines(printed)) {
    if (!line.starts_with("at ")) continue;
    double time = 0;
    int node = 0;
    std::pair<double, double> place;
    std::istringstream(line.substr(3)) >> time >> node >> place.first >> place.second;
    REQUIRE_MESSAGE(distance(placeAt(events, node, time), place) < 1e-3, line);
    ++compared;
  }
  CHECK(compared == 20 * 30);
}

}  // namespace
}  // namespace termos::testing
