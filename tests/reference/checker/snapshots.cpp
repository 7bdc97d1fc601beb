#include "checker/snapshots.h"

#include <algorithm>
#include <set>
#include <span>

namespace termos::reference {
namespace {

void update(Node& node, const Event& event) {
  if (event.kind == Event::Kind::Position) node.position = event.position;
  for (const auto& [name, value] : event.fields) node.attributes[name] = value;
  std::size_t axis = 0;
  for (const char* name : {"x", "y", "z"}) {
    node.attributes.erase(name);
    if (node.position) node.attributes[name] = makeReal((*node.position)[axis++]);
  }
}

void change(Topology& topology, const Event& event) {
  switch (event.kind) {
    case Event::Kind::Position:
    case Event::Kind::Node:
      update(topology[event.node], event);
      break;
    case Event::Kind::Leave:
      topology.erase(event.node);
      for (auto& [id, node] : topology) node.links.erase(event.node);
      break;
    case Event::Kind::Link:
      topology[event.node].links[event.peer.value()] = event.name;
      topology[event.peer.value()].links[event.node] = event.name;
      break;
    default:
      if (!linkBetween(topology, event.node, event.peer.value())) break;
      topology[event.node].links.erase(event.peer.value());
      topology[event.peer.value()].links.erase(event.node);
  }
}

void linkByRange(Topology& topology, const Ranges& ranges) {
  for (auto& [id, node] : topology) {
    node.links.clear();
    for (const auto& [otherId, other] : topology) {
      if (id == otherId || !node.position || !other.position) continue;
      if (const auto label = labelInRange(ranges, *node.position, *other.position)) node.links[otherId] = *label;
    }
  }
}

/// False if no event of the instant concerns the topology.
bool changeAtOnce(Topology& topology, std::set<std::string>& everPresent, std::span<const Event> instant) {
  bool changed = false;
  for (const Event& event : instant) {
    if (isMessageOrAction(event) || event.kind == Event::Kind::Tick) continue;
    change(topology, event);
    for (const auto& [id, node] : topology) everPresent.insert(id);
    changed = true;
  }
  for (const Event& event : instant) {
    if (!isMessageOrAction(event) || !everPresent.insert(event.node).second) continue;
    topology.try_emplace(event.node);
    changed = true;
  }
  return changed;
}

}  // namespace

std::vector<Snapshot> takeSnapshots(const Trace& trace, const Ranges& ranges) {
  std::vector<Snapshot> snapshots;
  Topology topology;
  std::set<std::string> everPresent;
  auto current = std::make_shared<const Topology>();
  for (auto first = trace.begin(); first != trace.end();) {
    const auto last = std::find_if(first, trace.end(), [&](const Event& event) { return event.time != first->time; });
    if (changeAtOnce(topology, everPresent, {first, last})) {
      if (!ranges.empty()) linkByRange(topology, ranges);
      current = std::make_shared<const Topology>(topology);
    }
    snapshots.push_back({first->time, current});
    for (; first != last; ++first) {
      if (isMessageOrAction(*first) && topology.contains(first->node)) snapshots.back().events.push_back(&*first);
    }
  }
  return snapshots;
}

double squaredDistance(const Point& from, const Point& to) {
  double sum = 0;
  for (std::size_t axis = 0; axis < from.size(); ++axis) sum += (from[axis] - to[axis]) * (from[axis] - to[axis]);
  return sum;
}

std::optional<std::string> labelInRange(const Ranges& ranges, const Point& from, const Point& to) {
  for (const auto& [metres, label] : ranges) {
    if (squaredDistance(from, to) <= metres * metres) return label;
  }
  return std::nullopt;
}

std::optional<std::string> linkBetween(const Topology& topology, const std::string& node, const std::string& other) {
  if (!topology.contains(node) || !topology.at(node).links.contains(other)) return std::nullopt;
  return topology.at(node).links.at(other);
}

const Values& attributesOf(const Topology& topology, const std::string& node) {
  static const Values kNone;
  return topology.contains(node) ? topology.at(node).attributes : kNone;
}

}  // namespace termos::reference
