// The formats are those of trace/cmu-trace.cc in ns-2.35. The old one:
//   f 1.006 _11_ RTR --- 0 AODV 44 [13a b 5 800] ------- [5:255 0:255 29 0] [0x4 2 [5 4] 10.0] (REPLY)
//   op time node layer reason uid type size [duration to from type, in hex] [source destination ttl next hop] …
// The new one has a tag before each value:
//   f -t 1.006 -Hs 11 -Hd 0 -Ni 11 -Nx 277.09 … -Nl RTR -Nw --- -Ma 13a -Md b -Ms 5 -Mt 800 -Is 5.255 …

#include "traces/ns2/packet_line.h"

#include <algorithm>
#include <tuple>

#include "core/error.h"

namespace termos {
namespace {

constexpr std::string_view kOldSeparators = " \t[]():_";
constexpr int kHex = 16;

bool isOperation(std::string_view word) {
  return word.size() == 1 && std::string_view("srfdD").find(word) != word.npos;
}

bool isLayer(std::string_view word) {
  return word.size() == 3 && std::ranges::all_of(word, [](char c) { return c >= 'A' && c <= 'Z'; });
}

void setFrame(PacketLine& packet, std::string_view to, std::string_view from, int base) {
  packet.macDestination = static_cast<std::int32_t>(integerOf("the MAC destination", to, base));
  packet.macSource = static_cast<std::int32_t>(integerOf("the MAC source", from, base));
  packet.framed = packet.macDestination != 0 || packet.macSource != 0;
}

/// Splits "5.255" into address 5 and port 255.
std::pair<std::int64_t, std::int64_t> addressAndPort(std::string_view tag, std::string_view text) {
  const std::size_t point = text.rfind('.');
  if (point == std::string_view::npos) refuseText(tag, text, "ADDRESS.PORT");
  return {integerOf(tag, text.substr(0, point)), integerOf(tag, text.substr(point + 1))};
}

void checkAodvKind(std::string_view kind) {
  if (kind != "REQUEST" && kind != "REPLY" && kind != "ERROR" && kind != "HELLO") {
    refuseText("the kind of an AODV packet", kind, "REQUEST, REPLY, ERROR or HELLO");
  }
}

}  // namespace

bool PacketLineParser::recognises(const Texts& words) {
  if (words.size() < 3 || !beginsLikePacket(words)) return false;
  if (words[1] == "-t") return words.size() > 3 && words[3] == "-Hs";
  // Built with LOG_POSITION, ns-2 writes "11 (277.09 213.02)" for "_11_".
  return words[2].starts_with('_') || (words.size() > 3 && words[3].starts_with('('));
}

bool PacketLineParser::beginsLikePacket(const Texts& words) {
  return words.size() > 1 && isOperation(words[0]) && (words[1] == "-t" || isNumber(words[1]));
}

std::optional<PacketLine> PacketLineParser::parse(std::string_view line) {
  splitWords(line, words_);
  if (!recognises(words_)) return std::nullopt;
  using enum PacketLine::Operation;
  PacketLine packet{.operation = line[0] == 'r' ? Receive : line[0] == 's' || line[0] == 'f' ? Send : Drop};
  if (words_[1] == "-t") {
    parseNew(packet);
  } else {
    parseOld(line, packet);
  }
  if (!isLayer(packet.layer)) refuseText("the layer", packet.layer, "AGT, RTR, MAC or the like");
  return packet;
}

void PacketLineParser::parseOld(std::string_view line, PacketLine& packet) {
  const bool positioned = !words_[2].starts_with('_');
  const std::size_t open = line.find('[');
  const std::size_t close = line.find(']', open);

  splitWords(line.substr(0, open), words_, " \t()");
  packet.time = secondsOf("the time", word(1));
  packet.node = integerOf("the node", positioned ? word(2) : word(2).substr(1, word(2).size() - 2));
  if (positioned) packet.position = {numberOf("x", word(3)), numberOf("y", word(4))};
  const std::size_t layer = positioned ? 5 : 3;
  packet.layer = word(layer);
  // A line of the physical layer has no MAC header, and tells nothing that the MAC's does not.
  if (packet.layer == "PHY") return;
  if (close == std::string_view::npos) throw Error("the packet has no MAC header; is the file cut short?");
  packet.reason = word(layer + 1);
  packet.uid = integerOf("the packet's uid", word(layer + 2));
  packet.type = word(layer + 3);

  // S-MAC has no type, and writes decimals.
  splitWords(line.substr(open, close - open), words_, kOldSeparators);
  setFrame(packet, word(1), word(2), words_.size() == 3 ? 10 : kHex);
  const std::size_t dashes = line.find("-------", close);
  if (dashes != std::string_view::npos && packet.type != "ARP") parseOldIp(line.substr(dashes), packet);
}

void PacketLineParser::parseOldIp(std::string_view text, PacketLine& packet) {
  if (text.find(']') == std::string_view::npos) throw Error("the IP header is not whole; is the file cut short?");
  splitWords(text, words_, kOldSeparators);
  const auto number = [&](std::size_t place) { return integerOf("a field of the packet", word(place)); };
  packet.hasIp = true;
  packet.source = number(1);
  packet.destination = number(3);
  packet.port = number(4);
  packet.ttl = number(5);
  packet.nextHop = number(6);
  const bool dsrRequest = packet.type == "DSR" && word(8) == "1";
  if (packet.destination == PacketLine::kBroadcast || dsrRequest) packet.nextHop = PacketLine::kBroadcast;
  packet.nextHopUnsure = packet.nextHop == 0;
  if (packet.type != "AODV") return;
  checkAodvKind(words_.back());
  if (words_.back() == "REQUEST") {
    packet.aodv = {words_.back(), number(8), number(10), number(11), number(9), number(12), number(13)};
  } else {
    packet.aodv = {words_.back(), number(8), number(9), number(10)};
  }
}

void PacketLineParser::parseNew(PacketLine& packet) const {
  const auto number = [&](std::string_view tag) { return integerOf(tag, tagged(tag)); };
  packet.time = secondsOf("-t", tagged("-t"));
  packet.node = number("-Hs");
  packet.position = {numberOf("-Nx", tagged("-Nx")), numberOf("-Ny", tagged("-Ny")), numberOf("-Nz", tagged("-Nz"))};
  packet.layer = tagged("-Nl");
  if (packet.layer == "PHY") return;
  packet.reason = tagged("-Nw");
  const auto smac = std::ranges::find_if(words_, [](std::string_view text) { return text.starts_with('['); });
  if (words_.end() - smac > 2) {
    setFrame(packet, smac[1], smac[2].substr(0, smac[2].size() - 1), 10);
  } else {
    setFrame(packet, tagged("-Md"), tagged("-Ms"), kHex);
  }
  packet.hasIp = !tagged("-Is").empty();
  if (!packet.hasIp) return;
  packet.source = addressAndPort("-Is", tagged("-Is")).first;
  std::tie(packet.destination, packet.port) = addressAndPort("-Id", tagged("-Id"));
  packet.type = tagged("-It");
  packet.uid = number("-Ii");
  packet.ttl = number("-Iv");
  packet.nextHop = packet.destination == PacketLine::kBroadcast ? PacketLine::kBroadcast : number("-Hd");
  if (packet.type != "AODV") return;
  checkAodvKind(tagged("-Pc"));
  packet.aodv = {tagged("-Pc"), number("-Ph"), number("-Pd"), number("-Pds")};
  if (packet.aodv->kind != "REQUEST") return;
  packet.aodv->id = number("-Pb");
  packet.aodv->origin = number("-Ps");
  packet.aodv->originSequence = number("-Pss");
}

std::string_view PacketLineParser::tagged(std::string_view tag) const {
  return word(static_cast<std::size_t>(std::ranges::find(words_, tag) - words_.begin()) + 1);
}

}  // namespace termos
