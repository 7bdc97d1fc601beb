#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "gmp/messages.h"

namespace termos::gmp {

using Places = std::map<NodeId, Point>;

inline double squaredDistance(Point a, Point b) { return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y); }
inline bool within(Point a, Point b, double distance) { return squaredDistance(a, b) <= distance * distance; }

/// The connected parts of the graph that links the nodes within `distance` of each other, by their lowest node.
std::vector<Members> connectedParts(const Places& places, double distance);
std::size_t countLinks(const Places& places, double distance);

/// The way over hops of at most `range` with the least sum of squared lengths, both ends included; empty if there is
/// none. That prefers short hops, which still work when the places are somewhat out of date.
std::vector<NodeId> findRoute(const Places& places, NodeId from, NodeId to, double range);

}  // namespace termos::gmp
