#pragma once

#include <map>
#include <optional>
#include <unordered_map>
#include <utility>

#include "queries.h"

namespace termos::sumo {

struct Lane {
  struct Link {
    Lane* next = nullptr;  ///< The lane that is entered: the junction's own if there is one, or else `to`.
    Lane* to = nullptr;    ///< The lane beyond the junction.
  };

  std::string id;
  std::string edge;
  std::string junction;  ///< Empty unless the lane lies in one.
  double length = 0;
  const Lane* origin = nullptr;  ///< Of a lane in a junction: the one before the junction, once that is known.
  std::optional<std::vector<Link>> links;

  bool inJunction() const { return !junction.empty(); }
};

/// Where the middle lines of two lanes cross, in metres along each.
struct Crossing {
  double alongFirst = 0;
  double alongSecond = 0;
};

/// SUMO's network. Each part is asked for when traffic first comes near it.
class RoadMap {
 public:
  explicit RoadMap(Queries& sumo) : sumo_(sumo) {}

  Lane& lane(const std::string& id);
  const std::vector<Lane::Link>& links(Lane& from);
  /// The lane in which one of a junction's lanes ends up.
  Lane& beyondJunction(Lane& lane) { return *links(lane).at(0).to; }
  /// The signal that controls the way from the end of `from` onto `next`, if there is one.
  const ControlledLink* signalBetween(Lane& from, const Lane& next);
  /// Of two lanes of one junction. Lanes that part from one lane, or join in one, don't cross.
  std::optional<Crossing> crossing(Lane& first, Lane& second);

 private:
  Queries& sumo_;
  std::unordered_map<std::string, Lane> lanes_;
  std::optional<std::multimap<std::string, ControlledLink>> signalsAfter_;
  std::map<std::pair<const Lane*, const Lane*>, std::optional<Crossing>> crossings_;
};

}  // namespace termos::sumo
