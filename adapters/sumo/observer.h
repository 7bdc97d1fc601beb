#pragma once

#include <termos/sumo.h>

#include <functional>
#include <set>
#include <unordered_map>

#include "leaders.h"
#include "topics.h"

namespace termos::sumo {

/// Follows the vehicles from step to step, and works out the attributes and actions of the topics that are wanted.
class Observer {
 public:
  struct Action {
    std::string vehicle;  ///< SUMO's id.
    std::string_view name;
    client::FieldList fields;
    bool stays = true;  ///< False if the vehicle has left in this step.
  };
  /// The id in events of one that has this id in SUMO.
  using NodeOf = std::function<std::string(Traveller::Kind, const std::string&)>;

  /// Leaves out, with a warning, the topics that this simulation cannot give.
  Observer(Queries& sumo, Topics topics);

  /// Call it after each step, with SUMO's own ids. Gives what happened in that step.
  std::vector<Action> observe(const std::vector<Traveller>& travellers, const NodeOf& nodeOf);

  /// Adds the attributes of the traveller with this index in the step. They last until the next step.
  void describe(std::size_t index, std::vector<client::Field>& attributes);
  /// Its `edge`, which some travellers have without that topic.
  const std::string& edgeOf(std::size_t index, const Traveller& traveller) const;

 private:
  struct Tracked : Vehicle {
    std::uint64_t firstStep = 0;
    std::uint64_t lastStep = 0;
    bool onLane = false;  ///< Not parked, and not in --mesosim.
    std::string edge;
    std::string type;
    std::string route;
    std::string destination;
    Leader leader;
    std::optional<NextSignal> signal;  ///< Its distance is from the start of the lane.
    int stopState = 0;
    std::string stoppingPlace;
  };
  /// Who did what in this step, by SUMO's ids.
  struct News {
    std::set<std::string> teleported;
    std::set<std::string> collided;
    std::set<std::string> stopped;
  };

  News readNews(const NodeOf& nodeOf);
  void report(const Collision& collision, const NodeOf& nodeOf);
  void track(const Traveller& traveller, Tracked& vehicle, const News& news);
  void move(Tracked& vehicle, Lane& lane, double speed);
  bool drive(Tracked& vehicle, const std::string& edge, double speed, double slack = 0.5);
  void lookAhead(Tracked& vehicle, bool onNewLane);
  void readStop(Tracked& vehicle, const News& news);
  void forgetThoseGone(const News& news);
  void relate();
  client::FieldList& act(const std::string& vehicle, std::string_view name);
  std::string_view signalLetter(const std::string& signal, int index);
  double speedLimit(const Lane& lane);

  Queries& sumo_;
  Topics topics_;
  std::vector<std::string_view> published_;
  double stepLength_;
  bool collisionsRemove_;
  RoadMap map_;
  bool followsWays_ = false;
  std::uint64_t step_ = 0;
  std::unordered_map<std::string, Tracked> vehicles_;
  std::set<std::pair<std::string, std::string>> colliding_;

  // Of the present step.
  std::vector<Tracked*> byIndex_;  ///< Null for a person or container.
  std::vector<Action> actions_;
  std::unordered_map<std::string, std::string> signalStates_;
  std::unordered_map<const Lane*, double> speedLimits_;
};

}  // namespace termos::sumo
