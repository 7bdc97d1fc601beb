// What two real babelds say to each other is decoded, and compared with what tshark makes of it.

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <map>

#include "support/process.h"
#include "transcript.h"

namespace termos::testing {
namespace {

using Labels = std::map<std::string, std::string>;

/// The "Label: value" lines of each TLV that tshark shows.
std::vector<Labels> dissect(const std::string& capture) {
  std::vector<Labels> tlvs(1);
  for (const std::string& line : splitLines(run({"tshark", "-r", capture, "-O", "babel"}).out)) {
    const std::size_t colon = line.find(": ");
    if (colon == std::string::npos) continue;
    const std::size_t start = line.find_first_not_of(' ');
    const std::string label = line.substr(start, colon - start);
    if (label == "Message Type") tlvs.emplace_back();
    tlvs.back().emplace(label, line.substr(colon + 2));
  }
  return {tlvs.begin() + 1, tlvs.end()};
}

/// tshark 4.0 doesn't know the encoding of IPv4 routes through IPv6, but shows their bytes.
std::string prefixIn(const Labels& tlv) {
  if (!tlv.at("Prefix").starts_with("corrupt")) return tlv.at("Prefix");
  Bytes bytes = fromHex(tlv.at("Raw Prefix"));
  bytes.resize(4);
  return IpAddress::v4(readerOf(bytes).u32()).text() + "/" + tlv.at("Prefix Length");
}

/// Parts of the line that each message should give.
std::vector<Lines> expectations(const std::vector<Labels>& tlvs) {
  std::vector<Lines> messages;
  std::string routerId;
  for (const Labels& tlv : tlvs) {
    const auto number = [&](const char* label) { return std::stoi(tlv.at(label), nullptr, 0); };
    const auto field = [](const char* name, const auto& value) { return fmt::format(" {}={} ", name, value); };
    const auto interval = [&] { return field("interval", number("Interval") / 100.0); };
    const std::string& type = tlv.at("Message Type");
    if (tlv.contains("Router ID")) {
      routerId = tlv.at("Router ID");
      for (std::size_t at = 2; at < routerId.size(); at += 3) routerId.insert(at, ":");
    }
    const bool wildcard = tlv.contains("Prefix") && tlv.at("Address Encoding").starts_with("Wildcard");
    const auto target = [&] { return wildcard ? field("wildcard", 1) : field("prefix", prefixIn(tlv)); };
    if (type == "hello (4)") messages.push_back({"hello ", field("seq", number("Seqno")), interval()});
    if (type == "ihu (5)")
      messages.push_back(
          {"ihu ", field("neighbour", tlv.at("Address")), field("rxcost", number("Rxcost")), interval()});
    if (type == "update (8)") {
      Lines& parts = messages.emplace_back(Lines{"update ", target(), field("metric", number("Metric"))});
      if (number("Metric") != 0xFFFF)
        parts.insert(parts.end(), {field("seq", number("Seqno")), field("router_id", routerId), interval()});
    }
    if (type == "request (9)") messages.push_back({"route_request ", target()});
    if (type == "mh-request (10)") {
      messages.push_back({"seqno_request ", target(), field("seq", number("Seqno")),
                          field("hop_count", number("Hop Count")), field("router_id", routerId)});
    }
  }
  return messages;
}

Lines decodeCapture(const std::string& capture) {
  Lines messages;
  const Words command{"tshark", "-r", capture, "-Tfields", "-eipv6.src", "-eipv6.dst", "-eudp.payload"};
  for (const std::string& line : splitLines(run(command).out)) {
    std::string from, to, payload;
    std::istringstream(line) >> from >> to >> payload;
    for (const std::string& message : decoded(decodeBabel, fromHex(payload), from, to)) messages.push_back(message);
  }
  return messages;
}

TEST_CASE("babeld's messages are decoded as tshark reads them") {
  const TemporaryFolder folder;
  const Finished daemons = run({"unshare", "--map-root-user", "--net", "--mount", "--pid", "--fork", "--kill-child",
                                sourcePath("tests/unit/protocols/run_babeld")},
                               {}, {.folder = folder.path()});
  REQUIRE_MESSAGE(daemons.status == 0, daemons.err);

  const Lines messages = decodeCapture(folder / "babel.pcap");
  const std::vector<Lines> expected = expectations(dissect(folder / "babel.pcap"));
  REQUIRE(messages.size() == expected.size());
  std::string all;
  for (std::size_t i = 0; i < messages.size(); ++i) {
    for (const std::string& part : expected[i]) CHECK_CONTAINS(messages[i], part);
    all += messages[i] + "\n";
  }
  for (const char* seen : {"hello ", "ihu ", "route_request ", "seqno_request prefix=fd07:8000::/17", "next=10.0.0.1",
                           "update prefix=fd00::1:1/128", "update prefix=10.0.0.2/32", "wildcard=0 retraction=1"}) {
    CHECK_CONTAINS(all, seen);
  }
}

}  // namespace
}  // namespace termos::testing
