#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "io/text.h"
#include "traces/formats.h"
#include "traces/line_source.h"
#include "traces/movement/sampler.h"
#include "traces/ns2/messages.h"
#include "traces/ns2/transmissions.h"

namespace termos {
namespace {

using Operation = PacketLine::Operation;

constexpr std::string_view kMoveSeparators = " \t(),";

/// M 1.00000 0 (61.57, 218.37, 0.00), (775.21, 20.06), 19.26
bool isMove(const Texts& words) { return words.size() == 9 && words[0] == "M" && isNumber(words[1]); }

/// + 1.84375 0 2 cbr 210 ------- 0 0.0 3.1 225 610
bool isWired(const Texts& words) {
  return words.size() >= 12 && words[0].size() == 1 && isNumber(words[1]) && parseInteger(words[2]) &&
         parseInteger(words[3]) && words[6].size() == 7 && !isNumber(words[6]);
}

std::string layerOf(const TraceOptions& options) {
  const std::string layer = absl::AsciiStrToUpper(options.layer.empty() ? "rtr" : options.layer);
  if (layer != "AGT" && layer != "RTR" && layer != "MAC") refuseText("--layer", options.layer, "agt, rtr or mac");
  return layer;
}

class Ns2TraceReader final : public LineSource {
 public:
  Ns2TraceReader(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options)
      : LineSource(std::move(input), options),
        symbols_(symbols),
        layer_(layerOf(options)),
        sampler_(symbols, options) {}

 private:
  void readLine(std::string_view line) override {
    if (const std::optional<PacketLine> packet = parser_.parse(line)) return readPacket(*packet);
    splitWords(line, words_, kMoveSeparators);
    if (isMove(words_)) return readMove();
    if (isWired(words_)) return wired_.note(lineNumber());
    // To take it for an annotation would lose packets in silence.
    if (PacketLineParser::beginsLikePacket(words_)) {
      refuseText("a packet's line", line, "whole, and in the old or the new wireless format");
    }
  }

  void readMove() {
    // Its time has five decimals, so it may seem to lie before a packet's, or after the next one's.
    const Time time = std::max(now_, secondsOf("the time", words_[1]));
    const auto number = [&](std::size_t place) { return numberOf("a field of the movement", words_[place]); };
    const Position from{number(3), number(4), number(5)};
    const NodeId node = nodeOf(integerOf("the node", words_[2]));
    sampler_.addLeg(node, Leg::towards(time, from, {number(6), number(7), from.z}, number(8)));
    lastMove_ = std::max(lastMove_, time);
  }

  void sampleUntil(Time time) {
    while (const std::optional<Event> event = sampler_.take(time, arena())) add(*event);
  }

  void readPacket(const PacketLine& packet) {
    sampleUntil(packet.time);
    now_ = packet.time;
    if (packet.position) place(nodeOf(packet.node), *packet.position);
    if (!packet.hasIp) return;
    if (!layers_.contains(packet.layer)) layers_.emplace(packet.layer);
    routed_ = routed_ || packet.nextHop > 0 || isRoutingPacket(packet);
    if (packet.operation == Operation::Drop) {
      readDrop(packet);
    } else if (packet.operation == Operation::Receive) {
      if (isArrival(packet)) readReceive(packet);
    } else if (packet.layer == layer_) {
      readSend(packet);
    }
  }

  void place(NodeId node, Position position) {
    const auto [known, isNew] = places_.try_emplace(node, position);
    if (!isNew && std::exchange(known->second, position) == position) return;
    Event event{.time = now_, .kind = EventKind::Position, .node = node};
    event.position = position;
    add(event);
  }

  void readSend(const PacketLine& packet) {
    Event event = eventAt(EventKind::Send, packet);
    const std::int64_t next = layer_ == "MAC" ? packet.macDestination : packet.nextHop;
    // Without a routing protocol no next hop is ever set, and a 0 means none.
    const bool known = layer_ == "MAC" || (layer_ == "RTR" && (!packet.nextHopUnsure || routed_));
    if (known && next >= 0 && next != packet.node) event.peer = nodeOf(next);
    event.id = Value::integer(transmissions_.send(packet, packet.node));
    if (isAbridged(packet)) ++abridged_;
    addMessage(packet, event);
  }

  /// The routing layer also "receives" what its own node's agents send. What has reached its destination bypasses it,
  /// and shows only at the agent.
  bool isArrival(const PacketLine& packet) {
    if (layer_ != "RTR" || !layers_.contains("RTR")) return packet.layer == layer_;
    if (!packet.framed || packet.macSource == packet.node || packet.layer == "MAC") return false;
    const std::tuple arrival(packet.time, packet.node, packet.uid);
    if (packet.layer == "RTR") lastArrival_ = arrival;
    return packet.layer == "RTR" || (packet.layer == "AGT" && arrival != lastArrival_);
  }

  void readReceive(const PacketLine& packet) {
    Event event = eventAt(EventKind::Receive, packet);
    if (packet.framed && packet.macSource != packet.node) event.peer = nodeOf(packet.macSource);
    const auto id = transmissions_.find(packet, layer_ == "AGT" ? packet.source : packet.macSource);
    if (!id) unpaired_.note(lineNumber());
    // Without an id it would pair with any send of that name from its peer.
    event.id = Value::integer(id.value_or(-static_cast<std::int64_t>(unpaired_.count)));
    addMessage(packet, event);
  }

  void addMessage(const PacketLine& packet, Event& event) {
    describeMessage(packet, event, symbols_, arena());
    add(event);
    hasMessages_ = true;
  }

  void readDrop(const PacketLine& packet) {
    if (packet.layer != layer_ && !(packet.layer == "IFQ" && layer_ == "RTR")) return;
    Event event = eventAt(EventKind::Action, packet);
    if (packet.reason == (layer_ == "MAC" ? "RET" : "CBK") && packet.nextHop >= 0) {
      describeLinkFailure(packet, event, symbols_, arena());
      add(event);
    }
    describeDrop(packet, event, symbols_, arena());
    add(event);
  }

  void endLines() override {
    warnOf(wired_, "packets on wired links are not read");
    if (unpaired_.count > 0) {
      warn(
          fmt::format("no send was found for {}, from line {} on; is the trace whole, and each MAC address its node's "
                      "number?",
                      counted(unpaired_.count, "receive"), unpaired_.first));
    }
    if (abridged_ > 0) {
      warn(fmt::format("`unreachable` is incomplete in {}: ns-2 prints only the first two destinations",
                       counted(abridged_, "rerr message")));
    }
    if (hasMessages_ || layers_.empty()) return;
    std::string others;
    for (const std::string& layer : layers_) others += " " + absl::AsciiStrToLower(layer);
    doubt(fmt::format("no packet is traced at layer {}; the trace has{}, and --layer chooses",
                      absl::AsciiStrToLower(layer_), others));
  }

  bool addKept() override {
    const Time end = std::max(now_, lastMove_);
    const std::optional<Event> event = sampler_.take(end, arena());
    if (event) add(*event);
    if (!event) reach(end);
    return event.has_value();
  }

  NodeId nodeOf(std::int64_t number) { return symbols_.internNode(Value::integer(number)); }

  Event eventAt(EventKind kind, const PacketLine& packet) {
    return {.time = packet.time, .kind = kind, .node = nodeOf(packet.node)};
  }

  Symbols& symbols_;
  std::string layer_;
  Sampler sampler_;
  PacketLineParser parser_;
  Transmissions transmissions_;
  Texts words_;
  Time now_ = kBeforeAll;
  Time lastMove_ = kBeforeAll;
  absl::flat_hash_map<NodeId, Position> places_;
  std::set<std::string, std::less<>> layers_;
  std::tuple<Time, std::int64_t, std::int64_t> lastArrival_{kBeforeAll, 0, 0};
  bool routed_ = false;
  bool hasMessages_ = false;
  std::size_t abridged_ = 0;
  SkippedLines wired_;
  SkippedLines unpaired_;
};

}  // namespace

bool looksLikeNs2Trace(std::string_view head, const TraceOptions& /*options*/) {
  return std::ranges::any_of(firstRows(head), PacketLineParser::recognises) ||
         std::ranges::any_of(firstRows(head, kMoveSeparators),
                             [](const Texts& words) { return isMove(words) || isWired(words); });
}

std::unique_ptr<EventSource> readNs2Trace(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options) {
  return std::make_unique<Ns2TraceReader>(std::move(input), symbols, options);
}

}  // namespace termos
