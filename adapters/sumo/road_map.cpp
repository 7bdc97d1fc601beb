#include "road_map.h"

#include <cmath>

namespace termos::sumo {
namespace {

using Shape = std::vector<client::Position>;

/// SUMO names a lane EDGE_INDEX, and an edge in a junction :JUNCTION_INDEX.
std::string withoutIndex(const std::string& id) { return id.substr(0, id.rfind('_')); }

double segmentLength(const Shape& shape, std::size_t end) {
  return std::hypot(shape[end].x - shape[end - 1].x, shape[end].y - shape[end - 1].y);
}

/// A lane's length may differ from that of its shape, and positions on it are stretched to fit.
double positionOn(const Lane& lane, const Shape& shape, std::size_t segmentEnd, double share) {
  double along = 0;
  double whole = 0;
  for (std::size_t end = 1; end < shape.size(); ++end) {
    if (end == segmentEnd) along = whole + share * segmentLength(shape, end);
    whole += segmentLength(shape, end);
  }
  return along / whole * lane.length;
}

std::optional<Crossing> intersect(const Lane& first, const Shape& a, const Lane& second, const Shape& b) {
  const auto cross = [](const client::Position& p, const client::Position& q) { return p.x * q.y - p.y * q.x; };
  const auto from = [](const client::Position& p, const client::Position& q) {
    return client::Position{q.x - p.x, q.y - p.y};
  };
  for (std::size_t i = 1; i < a.size(); ++i) {
    for (std::size_t j = 1; j < b.size(); ++j) {
      const double turn = cross(from(a[i - 1], a[i]), from(b[j - 1], b[j]));
      if (turn == 0) continue;
      const double shareOfA = cross(from(a[i - 1], b[j - 1]), from(b[j - 1], b[j])) / turn;
      const double shareOfB = cross(from(a[i - 1], b[j - 1]), from(a[i - 1], a[i])) / turn;
      const bool commonStart = i == 1 && j == 1 && shareOfA == 0 && shareOfB == 0;
      if (shareOfA < 0 || shareOfA > 1 || shareOfB < 0 || shareOfB > 1 || commonStart) continue;
      return Crossing{positionOn(first, a, i, shareOfA), positionOn(second, b, j, shareOfB)};
    }
  }
  return {};
}

}  // namespace

Lane& RoadMap::lane(const std::string& id) {
  if (const auto found = lanes_.find(id); found != lanes_.end()) return found->second;
  const std::string edge = withoutIndex(id);
  const std::string junction = id.front() == ':' ? withoutIndex(edge).substr(1) : "";
  return lanes_[id] = {id, edge, junction, sumo_.laneLength(id)};
}

const std::vector<Lane::Link>& RoadMap::links(Lane& from) {
  if (from.links) return *from.links;
  std::vector<Lane::Link>& links = from.links.emplace();
  for (const LinkIds& ids : sumo_.links(from.id)) {
    Lane& next = lane(ids.via.empty() ? ids.to : ids.via);
    if (next.inJunction()) next.origin = from.inJunction() ? from.origin : &from;
    links.push_back({&next, &lane(ids.to)});
  }
  return links;
}

const ControlledLink* RoadMap::signalBetween(Lane& from, const Lane& next) {
  if (!signalsAfter_) {
    signalsAfter_.emplace();
    for (const ControlledLink& link : sumo_.controlledLinks()) signalsAfter_->emplace(link.from, link);
  }
  for (auto [entry, last] = signalsAfter_->equal_range(from.id); entry != last; ++entry) {
    for (const Lane::Link& link : links(from)) {
      if (link.next == &next && link.to->id == entry->second.to) return &entry->second;
    }
  }
  return nullptr;
}

std::optional<Crossing> RoadMap::crossing(Lane& first, Lane& second) {
  if (first.origin != nullptr && first.origin == second.origin) return {};
  const auto [entry, isNew] = crossings_.try_emplace({&first, &second});
  if (isNew && &beyondJunction(first) != &beyondJunction(second)) {
    entry->second = intersect(first, sumo_.laneShape(first.id), second, sumo_.laneShape(second.id));
  }
  return entry->second;
}

}  // namespace termos::sumo
