#pragma once

#include <vector>

#include "road_map.h"

namespace termos::sumo {

/// How far ahead leaders and conflicts are looked for, in metres.
inline constexpr double kLookAhead = 200;

/// The lanes that a vehicle has just left, the one that its front is on, and those that it means to take.
class Way {
 public:
  struct Stretch {
    Lane* lane = nullptr;
    double start = 0;  ///< Metres from the start of the front's lane to the start of this one.
  };

  const std::vector<Stretch>& stretches() const { return stretches_; }
  /// The index of the front's lane in stretches().
  std::size_t here() const { return here_; }
  /// Null while the vehicle is nowhere.
  Lane* lane() const { return stretches_.empty() ? nullptr : stretches_[here_].lane; }
  /// Whether it overtakes on a lane of the opposite direction. It then has no other lanes.
  bool oncoming() const { return oncoming_; }

  /// Starts anew: after a departure, a jump or a change of lane.
  void placeOn(Lane& lane);

  /// Moves the front on to `edge`, which must start within `reach` metres of the start of the present lane. Gives the
  /// lanes that it went through, from the old one to the new one, or none if no way leads there.
  std::vector<Lane*> driveTo(const std::string& edge, double reach, RoadMap& map);

  /// Asks SUMO for the lanes ahead, and forgets those that lie more than `behind` metres behind the present one.
  void plan(const std::string& vehicle, double behind, RoadMap& map, Queries& sumo);

 private:
  void append(Lane& lane);
  void appendJunction(RoadMap& map);
  bool search(const std::string& edge, double reach, RoadMap& map);

  std::vector<Stretch> stretches_;
  std::size_t here_ = 0;
  bool oncoming_ = false;
};

}  // namespace termos::sumo
