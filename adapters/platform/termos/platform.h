#pragma once

#include <termos/ns3.h>
#include <termos/sumo.h>

#include <ns3/node-container.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace termos {

struct PlatformOptions {
  using VehicleHook = std::function<void(const ns3::Ptr<ns3::Node>&, const Traveller&)>;

  std::vector<std::string> sumoArguments;  ///< As for `sumo`: {"-c", "city.sumocfg"}.
  /// One node for each vehicle of the whole run, with its devices and addresses, and without a mobility model.
  ns3::NodeContainer vehicles;
  std::optional<double> speed;  ///< Simulated seconds a second, if not as fast as it goes.

  VehicleHook onEnter;  ///< The node has just become this vehicle, or is back from a teleport.
  VehicleHook onStep;   ///< After each SUMO step, for each vehicle on the road.
  std::function<void(const ns3::Ptr<ns3::Node>&)> onLeave;

  std::string publish;  ///< Topics beyond SUMO's FCD output, as for `termos-sumo --publish`: "leader,signal", or "all".
};

/// SUMO and ns-3 in one process, in lock step, as the sources "sumo" and "ns3". It calls attachNs3 itself.
///
/// SUMO owns the vehicles' positions, and ns-3 those of all other nodes. Before and after its vehicle's life a node is
/// unpublished and silent: its IP interfaces are down and it stands far from any other.
class SumoPlatform {
 public:
  explicit SumoPlatform(PlatformOptions options);
  SumoPlatform(const SumoPlatform&) = delete;
  SumoPlatform& operator=(const SumoPlatform&) = delete;
  ~SumoPlatform() = default;

  /// In place of Simulator::Run() and Simulator::Destroy(): runs until SUMO ends. Throws std::runtime_error if SUMO
  /// fails, the monitor is lost, or a vehicle finds no node left.
  void run();

 private:
  struct Vehicle {
    ns3::Ptr<ns3::Node> node;
    bool onRoad = false;
  };

  void step();
  void move(const Traveller& traveller);
  void remove(const std::string& id);
  Vehicle& vehicleFor(const std::string& id);
  void scheduleStep();

  PlatformOptions options_;
  std::unique_ptr<Sumo> sumo_;
  Client client_;
  SumoPublisher publisher_;
  std::map<std::string, Vehicle> vehicles_;
};

}  // namespace termos
