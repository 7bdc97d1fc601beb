#pragma once

#include <termos/client.h>

#include <optional>
#include <string>
#include <vector>

namespace termos::sumo {

/// A way from the end of one lane onto another.
struct LinkIds {
  std::string to;   ///< The lane beyond the junction.
  std::string via;  ///< The junction's own lane that leads there, if there is one.
};

/// A link that a traffic light or rail signal controls.
struct ControlledLink {
  std::string from;
  std::string to;
  std::string signal;
  int index = 0;  ///< Of its letter in the signal's state.
};

struct NextSignal {
  std::string id;
  int index = 0;
  double distance = 0;
};

struct Collision {
  /// What SUMO 1.15 doesn't tell over TraCI.
  struct Details {
    std::string type;
    std::string lane;
    double position = 0;
    double colliderSpeed = 0;
    double victimSpeed = 0;
  };

  std::string collider;
  std::string victim;
  std::optional<Details> details;
};

/// What else can be asked of a running SUMO, about the step that it has just made.
class Queries {
 public:
  Queries() = default;
  Queries(const Queries&) = delete;
  Queries& operator=(const Queries&) = delete;
  virtual ~Queries() = default;

  // These may be asked at every step: over TraCI they come with the step's answer.
  virtual std::string routeId(const std::string& vehicle) = 0;
  virtual double lateralPosition(const std::string& vehicle) = 0;
  /// The bits of TraCI's stop state.
  virtual int stopState(const std::string& vehicle) = 0;
  virtual double speedLimit(const std::string& lane) = 0;
  /// A letter for each of the signal's links.
  virtual std::string signalState(const std::string& signal) = 0;

  // Over TraCI each of these is a round trip, so keep their answers.
  virtual std::string option(const std::string& name) = 0;
  virtual double stepLength() = 0;
  virtual bool hasJunctionLanes() = 0;
  virtual std::vector<ControlledLink> controlledLinks() = 0;
  virtual double laneLength(const std::string& lane) = 0;
  virtual std::vector<client::Position> laneShape(const std::string& lane) = 0;
  virtual std::vector<LinkIds> links(const std::string& lane) = 0;

  virtual double width(const std::string& vehicle) = 0;
  virtual std::string edge(const std::string& vehicle) = 0;
  virtual std::string destination(const std::string& vehicle) = 0;
  /// The lanes, from `lane` on and without those in junctions, that the vehicle follows unless it changes lane. Empty
  /// if `lane` is not on its route.
  virtual std::vector<std::string> continuation(const std::string& vehicle, const std::string& lane) = 0;
  virtual std::optional<NextSignal> nextSignal(const std::string& vehicle) = 0;
  /// The id of the bus stop, parking area or the like of the vehicle's present or next stop.
  virtual std::string stoppingPlace(const std::string& vehicle) = 0;

  virtual std::vector<std::string> arrived() = 0;
  virtual std::vector<std::string> startedStop() = 0;
  virtual std::vector<std::string> startedTeleport() = 0;
  virtual std::vector<Collision> collisions() = 0;
};

}  // namespace termos::sumo
