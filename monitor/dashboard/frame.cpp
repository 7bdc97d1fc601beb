#include "dashboard/frame.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "dashboard/ring_pairs.h"
#include "io/json_object.h"

namespace termos {
namespace {

constexpr std::size_t kMostLinksPerNode = 20;

/// The focus first, then what is linked to it, then the rest by distance.
void sortByRemoteness(std::vector<Node>& shown, const FullState& state, std::span<const Node> focus) {
  const Nodes& nodes = state.nodes();
  std::vector<double> remoteness(nodes.count(), std::numeric_limits<double>::infinity());
  const auto bringTo = [&](Node node, double to) {
    remoteness[indexOf(node)] = std::min(remoteness[indexOf(node)], to);
  };
  for (const Node centre : focus) {
    bringTo(centre, -2);
    for (const Adjacent& link : state.links().of(centre)) bringTo(link.peer, -1);
    if (!nodes.hasPosition(centre)) continue;
    const Position& from = nodes.position(centre);
    for (const Node node : shown) {
      const Position& to = nodes.position(node);
      if (nodes.hasPosition(node)) bringTo(node, std::hypot(to.x - from.x, to.y - from.y));
    }
  }
  std::ranges::stable_sort(shown, {}, [&](Node node) { return remoteness[indexOf(node)]; });
}

struct ShownLink {
  std::size_t first;  ///< Places among the shown nodes.
  std::size_t second;
  NameId label;
};

std::vector<ShownLink> linksAmong(std::span<const Node> shown, const FullState& state) {
  std::vector<std::optional<std::size_t>> places(state.nodes().count());
  for (std::size_t place = 0; place < shown.size(); ++place) places[indexOf(shown[place])] = place;
  std::vector<ShownLink> links;
  for (std::size_t place = 0; place < shown.size(); ++place) {
    for (const Adjacent& link : state.links().of(shown[place])) {
      const std::optional<std::size_t> other = places[indexOf(link.peer)];
      if (other && place < *other) links.push_back({place, *other, link.now});
    }
  }
  return links;
}

}  // namespace

std::vector<double> ringsOf(std::span<const Scenario> scenarios) {
  std::vector<double> rings;
  for (const Scenario& scenario : scenarios) {
    for (const LinkRange& range : scenario.ranges) rings.push_back(range.metres);
  }
  std::ranges::sort(rings);
  rings.erase(std::ranges::unique(rings).begin(), rings.end());
  return rings;
}

std::span<const double> ringsWithin(std::span<const double> rings, double metres) {
  return {rings.begin(), std::ranges::upper_bound(rings, metres)};
}

std::string frameJson(Time time, const FullState& state, const Symbols& symbols, const FrameOptions& options) {
  const Nodes& nodes = state.nodes();
  std::vector<Node> shown;
  std::vector<Node> focus;
  for (std::size_t index = 0; index < nodes.count(); ++index) {
    const auto node = static_cast<Node>(index);
    if (!nodes.isPresent(node)) continue;
    shown.push_back(node);
    if (std::ranges::count(options.focus, nodes.id(node)) > 0) focus.push_back(node);
  }
  if (shown.size() > options.mostNodes) {
    sortByRemoteness(shown, state, focus);
    shown.resize(options.mostNodes);
  }
  if (!options.rings.empty()) orderForPacking(nodes, shown);

  std::vector<ShownLink> links = linksAmong(shown, state);
  const bool allLinks = links.size() <= options.mostNodes * kMostLinksPerNode;
  if (!allLinks) {
    std::ranges::stable_partition(links, [&](const ShownLink& link) {
      return std::ranges::count(focus, shown[link.first]) + std::ranges::count(focus, shown[link.second]) > 0;
    });
    links.resize(options.mostNodes * kMostLinksPerNode);
  }

  const auto nodeJson = [&](Node node) {
    const std::string id = jsonString(formatNodeId(symbols.node(nodes.id(node))));
    if (!nodes.hasPosition(node)) return '[' + id + ']';
    const Position& at = nodes.position(node);
    return fmt::format("[{},{},{},{}]", id, at.x, at.y, at.z);
  };
  const auto linkJson = [&](const ShownLink& link) {
    return fmt::format("[{},{},{}]", link.first, link.second, jsonString(symbols.name(link.label)));
  };
  const auto ringJson = [](const RingPairs& ring) {
    return JsonObject().flag("all", ring.all).text("pairs", ring.packed).done();
  };
  return JsonObject()
      .time("t", time)
      .number("present", nodes.presentCount())
      .flag("allLinks", allLinks)
      .list("nodes", shown, nodeJson)
      .list("links", links, linkJson)
      .list("rings", findRingPairs(nodes, shown, options.rings), ringJson)
      .done();
}

}  // namespace termos
