#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "gmp/messages.h"
#include "gmp/settings.h"

namespace termos::gmp {

using Places = std::map<NodeId, Point>;

inline double squaredDistance(Point a, Point b) { return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y); }
inline bool within(Point a, Point b, double distance) { return squaredDistance(a, b) <= distance * distance; }

/// The connected parts of the graph that links the nodes within `distance` of each other, by their lowest node.
std::vector<Members> connectedParts(const Places& places, double distance);
std::size_t countLinks(const Places& places, double distance);

/// A way over hops within the radio's range, both ends included; empty if there is none. It goes far out of its way to
/// avoid a hop near the end of the range, which may have broken since the places were taken.
std::vector<NodeId> findRoute(const Places& places, NodeId from, NodeId to, const Settings& settings);

}  // namespace termos::gmp
