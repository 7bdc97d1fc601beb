#pragma once

#include <termos/client.h>

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace termos {

/// A vehicle or a person, as SUMO's FCD output shows it.
struct Traveller {
  enum class Kind : std::uint8_t { Vehicle, Person };

  Kind kind = Kind::Vehicle;
  std::string id;
  client::Position position;  ///< Of a vehicle's front.
  double speed = 0;           ///< m/s
  double angle = 0;           ///< Degrees clockwise from north.
  std::string type;
  std::string lane;
  double lanePosition = 0;             ///< Metres from the lane's start.
  double length = 0;                   ///< Metres.
  std::optional<double> acceleration;  ///< m/s², of vehicles.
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
    /// "vehicle:" or "person:" before it.
    std::vector<Traveller> present;
    std::vector<std::string> left;
  };

  /// `speed` holds the simulation to that many simulated seconds a second.
  SumoPublisher(Sumo& sumo, Client& client, std::optional<double> speed = {})
      : sumo_(sumo), client_(client), speed_(speed) {}

  Step step();

 private:
  struct Known {
    std::string node;
    client::Time lastSeen{};
  };
  using Key = std::pair<Traveller::Kind, std::string>;

  void pace(client::Time time);
  Known& identify(const Traveller& traveller);

  Sumo& sumo_;
  Client& client_;
  std::optional<double> speed_;
  std::optional<std::pair<client::Time, std::chrono::steady_clock::time_point>> start_;
  std::map<Key, Known> known_;
};

}  // namespace termos
