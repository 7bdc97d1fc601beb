#include "dashboard/frame.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/json_object.h"

namespace termos {
namespace {

constexpr std::size_t kMostLinksPerNode = 20;

struct Dot {
  NodeId node = NodeId::None;
  const Position* position = nullptr;
  double remoteness = std::numeric_limits<double>::infinity();
};

using Places = absl::flat_hash_map<NodeId, std::size_t>;

Places placesOf(const std::vector<Dot>& dots) {
  Places places;
  for (const Dot& dot : dots) places.emplace(dot.node, places.size());
  return places;
}

std::vector<Dot> presentNodes(const Batch& topology) {
  std::vector<Dot> dots;
  Places places;
  for (const Event& event : topology.events) {
    for (const NodeId node : {event.node, event.peer}) {
      if (node != NodeId::None && places.emplace(node, dots.size()).second) dots.push_back({node});
    }
    if (event.kind == EventKind::Position) dots[places[event.node]].position = &event.position;
    if (event.kind == EventKind::Leave) dots[places[event.node]].node = NodeId::None;
  }
  std::erase_if(dots, [](const Dot& dot) { return dot.node == NodeId::None; });
  return dots;
}

/// The focus first, then what is linked to it, then the rest by distance.
void sortByRemoteness(std::vector<Dot>& dots, const Batch& topology, std::span<const NodeId> focus) {
  const Places places = placesOf(dots);
  const auto bringTo = [](Dot& dot, double remoteness) { dot.remoteness = std::min(dot.remoteness, remoteness); };
  for (const NodeId node : focus) {
    if (!places.contains(node)) continue;
    const Position* centre = dots[places.at(node)].position;
    bringTo(dots[places.at(node)], -2);
    for (Dot& dot : dots) {
      if (centre == nullptr || dot.position == nullptr) continue;
      bringTo(dot, std::hypot(dot.position->x - centre->x, dot.position->y - centre->y));
    }
    for (const Event& link : topology.events) {
      if (link.kind != EventKind::Link || (link.node != node && link.peer != node)) continue;
      bringTo(dots[places.at(link.node == node ? link.peer : link.node)], -1);
    }
  }
  std::ranges::stable_sort(dots, {}, &Dot::remoteness);
}

}  // namespace

std::string frameJson(Time time, const Batch& topology, const Symbols& symbols, std::size_t mostNodes,
                      std::span<const NodeId> focus) {
  std::vector<Dot> dots = presentNodes(topology);
  const std::size_t present = dots.size();
  if (present > mostNodes) {
    sortByRemoteness(dots, topology, focus);
    dots.resize(mostNodes);
  }
  const Places places = placesOf(dots);
  std::vector<const Event*> links;
  for (const Event& event : topology.events) {
    if (event.kind == EventKind::Link && places.contains(event.node) && places.contains(event.peer)) {
      links.push_back(&event);
    }
  }
  const std::size_t linked = links.size();
  if (linked > mostNodes * kMostLinksPerNode) {
    std::ranges::stable_partition(links, [&](const Event* link) {
      return std::ranges::count(focus, link->node) + std::ranges::count(focus, link->peer) > 0;
    });
    links.resize(mostNodes * kMostLinksPerNode);
  }
  const auto dotJson = [&](const Dot& dot) {
    const std::string id = jsonString(formatNodeId(symbols.node(dot.node)));
    if (dot.position == nullptr) return '[' + id + ']';
    return fmt::format("[{},{},{},{}]", id, dot.position->x, dot.position->y, dot.position->z);
  };
  const auto linkJson = [&](const Event* link) {
    return fmt::format("[{},{},{}]", places.at(link->node), places.at(link->peer),
                       jsonString(symbols.name(link->name)));
  };
  return JsonObject()
      .time("t", time)
      .number("present", present)
      .flag("allLinks", linked == links.size())
      .list("nodes", dots, dotJson)
      .list("links", links, linkJson)
      .done();
}

}  // namespace termos
