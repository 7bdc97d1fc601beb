#include "gmp/geometry.h"

#include <cmath>
#include <tuple>

namespace termos::gmp {

std::vector<Members> connectedParts(const Places& places, double distance) {
  std::vector<Members> parts;
  for (Places left = places; !left.empty();) {
    std::vector<NodeId> part{left.begin()->first};
    left.erase(left.begin());
    for (std::size_t next = 0; next < part.size(); ++next) {
      for (const auto& [node, at] : places) {
        if (within(places.at(part[next]), at, distance) && left.erase(node) > 0) part.push_back(node);
      }
    }
    parts.emplace_back(part.begin(), part.end());
  }
  return parts;
}

std::size_t countLinks(const Places& places, double distance) {
  std::size_t links = 0;
  for (const auto& [a, here] : places) {
    for (const auto& [b, there] : places) links += a < b && within(here, there, distance) ? 1 : 0;
  }
  return links;
}

// Dijkstra's search, from the far end so that the route reads forwards.
std::vector<NodeId> findRoute(const Places& places, NodeId from, NodeId to, const Settings& settings) {
  const double safe = safeDistance(settings);
  const auto costOf = [&](Point a, Point b) { return 1 + std::pow(squaredDistance(a, b) / (safe * safe), 8); };
  if (!places.contains(to)) return {};
  std::map<NodeId, NodeId> nextHop;
  std::set<std::tuple<double, NodeId, NodeId>> frontier{{0, to, to}};
  while (!frontier.empty() && !nextHop.contains(from)) {
    const auto [cost, node, next] = frontier.extract(frontier.begin()).value();
    if (!nextHop.emplace(node, next).second) continue;
    const Point here = places.at(node);
    for (const auto& [other, there] : places) {
      if (nextHop.contains(other) || !within(here, there, settings.range)) continue;
      frontier.emplace(cost + costOf(here, there), other, node);
    }
  }
  if (!nextHop.contains(from)) return {};
  std::vector<NodeId> route{from};
  while (route.back() != to) route.push_back(nextHop.at(route.back()));
  return route;
}

}  // namespace termos::gmp
