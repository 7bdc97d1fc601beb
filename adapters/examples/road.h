#pragma once

#include <termos/platform.h>

#include <ns3/command-line.h>
#include <ns3/rng-seed-manager.h>

#include <filesystem>
#include <stdexcept>
#include <string>

namespace termos::examples {

/// The options that the examples on SUMO + ns-3 share.
struct RoadOptions {
  /// The shipped road, found as `termos` finds its packs.
  std::string configuration =
      (std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/termos/road/road.sumocfg")
          .string();
  std::uint32_t seed = 1;
  std::uint32_t vehicles = 12;
  double speed = 0;

  /// Adds them to those that the line has, and reads all.
  void parse(ns3::CommandLine& line, int argc, char** argv) {
    line.AddValue("config", "SUMO's configuration", configuration);
    line.AddValue("vehicles", "How many vehicles it has in all", vehicles);
    line.AddValue("seed", "SUMO's seed and ns-3's run number", seed);
    line.AddValue("speed", "Simulated seconds a second; 0 for as fast as it goes", speed);
    line.Parse(argc, argv);
    if (line.GetNExtraNonOptions() > 0) throw std::runtime_error("write options as --name=value");
    ns3::RngSeedManager::SetRun(seed);
  }

  /// With the vehicles' nodes, which still lack a network.
  PlatformOptions platform() const {
    PlatformOptions options;
    options.sumoArguments = {"-c", configuration, "--seed", std::to_string(seed)};
    options.vehicles.Create(vehicles);
    if (speed > 0) options.speed = speed;
    return options;
  }
};

}  // namespace termos::examples
