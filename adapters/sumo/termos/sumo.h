#pragma once

#include <termos/client.h>

#include <chrono>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace termos {

namespace sumo {
class Observer;
class Queries;
}  // namespace sumo

/// A vehicle, person or container, as SUMO's FCD output shows it.
struct Traveller {
  enum class Kind : std::uint8_t { Vehicle, Person, Container };

  Kind kind = Kind::Vehicle;
  std::string id;
  client::Position position;  ///< Of a vehicle's front.
  double speed = 0;           ///< m/s
  double angle = 0;           ///< Degrees clockwise from north.
  std::string type;
  std::string lane;                    ///< Empty off the lanes, and with --mesosim.
  double lanePosition = 0;             ///< Metres from the lane's start; not a number where SUMO gives none.
  double length = 0;                   ///< Metres.
  std::optional<double> acceleration;  ///< m/s², of vehicles, except with --mesosim.
  double slope = 0;                    ///< Degrees.
  std::string edge;                    ///< Of all but the vehicles that have lanes.
  std::optional<bool> parked;          ///< Whether a vehicle stands beside its lane. Not known with --mesosim.
};

/// A running SUMO. Failures are thrown as std::runtime_error. The destructor closes it.
class Sumo {
 public:
  Sumo() = default;
  Sumo(const Sumo&) = delete;
  Sumo& operator=(const Sumo&) = delete;
  virtual ~Sumo() = default;

  /// The time of the step that comes next.
  virtual client::Time nextTime() = 0;
  /// Whether the end time has come or, without one, all traffic has arrived.
  virtual bool finished() = 0;
  /// Runs one step, and gives those who are on the network after it.
  virtual std::vector<Traveller> step() = 0;
  /// What SumoPublisher needs for its topics. Null if this SUMO answers no further questions.
  virtual sumo::Queries* queries() { return nullptr; }
};

/// Runs SUMO in this process, with the arguments that `sumo` would take. Only one can run at a time.
std::unique_ptr<Sumo> startSumo(const std::vector<std::string>& arguments);

/// Joins a `sumo` or `sumo-gui` that was started with --remote-port. With several clients each needs its own `order`.
std::unique_ptr<Sumo> joinSumo(const std::string& host, int port, std::optional<int> order);

/// Steps SUMO and publishes its travellers as they appear, move and leave.
class SumoPublisher {
 public:
  struct Step {
    /// Their ids are those of the events. SUMO lets a vehicle and a person share an id: the later of the two gets
    /// "vehicle:" or "person:" before it. A parked vehicle has the lane and place at which it left the road.
    std::vector<Traveller> present;
    std::vector<std::string> left;
  };

  /// `speed` holds the simulation to that many simulated seconds a second. `topics` lists what to publish beyond SUMO's
  /// FCD output, as "leader,signal" or "all"; those in TERMOS_SUMO_PUBLISH are added. Throws std::runtime_error for an
  /// unknown one.
  SumoPublisher(Sumo& sumo, Client& client, std::optional<double> speed = {}, const std::string& topics = {});

  Step step();

 private:
  struct Known {
    std::string node;
    client::Time lastSeen{};
    std::string lane;
    double lanePosition = std::numeric_limits<double>::quiet_NaN();
    std::optional<client::Position> parkedAt;
  };
  using Key = std::pair<Traveller::Kind, std::string>;

  void pace(client::Time time);
  void publishPosition(const Traveller& traveller, std::size_t index, client::Time time);
  std::string nodeOf(const Key& key) const;
  Known& identify(const Traveller& traveller);
  static void follow(Known& known, Traveller& traveller, client::Time time);

  Sumo& sumo_;
  Client& client_;
  std::optional<double> speed_;
  std::optional<std::pair<client::Time, std::chrono::steady_clock::time_point>> start_;
  std::map<Key, Known> known_;
  std::shared_ptr<sumo::Observer> observer_;  ///< Null without topics.
  std::vector<client::Field> attributes_;
};

}  // namespace termos
