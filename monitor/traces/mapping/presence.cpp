#include "traces/mapping/presence.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "io/text.h"

namespace termos {

Presence::Presence(const Mapping& mapping, const Symbols& symbols)
    : mapping_(mapping), symbols_(symbols), isTold_(mapping.othersTellPresence || mapping.tellsPresence()) {}

void Presence::announce(std::vector<PlacedEvent>& events, bool streams) {
  isTold_ =
      isTold_ || std::ranges::any_of(events, [](const PlacedEvent& each) { return tellsPresence(each.event.kind); });
  if (isTold_ || events.empty()) return;
  // Stations pass a sniffer, and it does not hear all of them.
  const bool isCapture = mapping_.format == Mapping::Format::Tshark;
  const bool fromStart = !streams && !isCapture;
  const Time start = events.front().event.time;
  for (const PlacedEvent& placed : events) {
    if (streams || placed.event.node == NodeId::None) continue;
    Known& known = nodes_[placed.event.node];
    known.acts = true;
    known.isPresent = known.isPresent || (placed.event.time == start && isStepEvent(placed.event.kind));
  }
  std::vector<PlacedEvent> announced;
  for (const auto& [event, place] : events) {
    if (event.node == NodeId::None) continue;
    nodes_[event.node].acts = true;
    if (!std::exchange(nodes_[event.node].isPresent, true) && fromStart) {
      announced.push_back({{.time = start, .kind = EventKind::Node, .node = event.node}, place});
    }
    if (event.peer == NodeId::None) continue;
    Known& peer = nodes_[event.peer];
    peer.isPeer = true;
    if (peer.isPresent || (!peer.acts && (isCapture || mayBeBroadcast(event.peer)))) continue;
    peer.isPresent = true;
    announced.push_back({{.time = fromStart ? start : event.time, .kind = EventKind::Node, .node = event.peer}, place});
  }
  events.insert(events.begin(), announced.begin(), announced.end());
  std::ranges::inplace_merge(events, events.begin() + std::ssize(announced), {},
                             [](const PlacedEvent& placed) { return placed.event.time; });
}

/// All ones in a number, or in the end of an address. A mapping that lists its broadcast addresses has no others.
bool Presence::mayBeBroadcast(NodeId node) const {
  static const RE2 kAllOnes(R"((?i)255|65535|16777215|4294967295|(\d+\.)+255|(0x)?ff([:.-]?ff)*)");
  return !mapping_.nodes.broadcast && RE2::FullMatch(formatNodeId(symbols_.node(node)), kAllOnes);
}

std::vector<std::string> Presence::warnings(bool oneOfSeveral) const {
  std::vector<std::string> warnings;
  if (isTold_ || mapping_.format == Mapping::Format::Tshark) return warnings;
  std::vector<std::string> silent;
  bool somePeerActs = false;
  for (const auto& [node, known] : nodes_) {
    somePeerActs = somePeerActs || (known.acts && known.isPeer);
    if (known.acts) continue;
    const std::string id = shortened(printable(formatNodeId(symbols_.node(node))), 50);
    if (known.isPresent) {
      silent.push_back(id);
    } else {
      warnings.push_back(fmt::format(R"(the peer {0} looks like a broadcast address, so it was not taken for a node; )"
                                     R"(write broadcast = ["{0}"] if it is one, and broadcast = [] if it is a node)",
                                     id));
    }
  }
  // If no peer acts, the event maker has a warning of its own.
  if (!silent.empty() && somePeerActs && !oneOfSeveral) {
    warnings.push_back(
        fmt::format("{} that never acted, such as {}, counted as present; list any that is "
                    "no single node under broadcast = […]",
                    counted(silent.size(), "peer"), silent.front()));
  }
  return warnings;
}

}  // namespace termos
