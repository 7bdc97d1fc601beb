// The experiment of the 2017 paper's section V: nodes that roam a square and keep their groups up to date.

#include <termos/ns3.h>

#include <ns3/command-line.h>
#include <ns3/mobility-helper.h>
#include <ns3/neighbor-cache-helper.h>
#include <ns3/pointer.h>
#include <ns3/rng-seed-manager.h>
#include <ns3/simulator.h>
#include <ns3/string.h>

#include <iostream>
#include <stdexcept>

#include "application.h"
#include "network.h"

namespace termos::gmp {
namespace {

/// A hello, which lists them all, then fits in one frame.
constexpr std::uint32_t kMostNodes = 64;

struct Experiment {
  std::uint32_t seed = 1;
  std::uint32_t nodes = 16;
  double side = 750;
  double duration = 900;
  Settings settings;
};

Experiment readExperiment(int argc, char** argv) {
  Experiment experiment;
  Settings& settings = experiment.settings;
  std::string defect = "none";
  ns3::CommandLine line;
  line.Usage("A safe-distance group membership protocol over ad-hoc Wi-Fi, for the scenarios of the pack gmp.");
  line.AddValue("defect", "One of " + defectNames(), defect);
  line.AddValue("seed", "ns-3's run number", experiment.seed);
  line.AddValue("nodes", "How many nodes", experiment.nodes);
  line.AddValue("side", "Of the square in which they move, in metres", experiment.side);
  line.AddValue("duration", "In simulated seconds", experiment.duration);
  line.AddValue("range", "Of the radio, in metres; the pack's RANGE", settings.range);
  line.AddValue("speed", "The top speed, in m/s; the pack's TOP_SPEED", settings.topSpeed);
  line.Parse(argc, argv);
  if (line.GetNExtraNonOptions() > 0) throw std::invalid_argument("write options as --name=value");
  settings.defect = defectNamed(defect);
  if (experiment.nodes < 1 || experiment.nodes > kMostNodes) {
    throw std::invalid_argument("--nodes must be from 1 to " + std::to_string(kMostNodes));
  }
  if (!(experiment.side > 0 && experiment.duration > 0 && settings.topSpeed > 0)) {
    throw std::invalid_argument("--side, --duration and --speed must be above 0");
  }
  if (!(safeDistance(settings) > 0)) {
    throw std::invalid_argument("no distance is safe at this speed: raise --range or lower --speed");
  }
  return experiment;
}

ns3::StringValue uniform(double low, double high) {
  return {"ns3::UniformRandomVariable[Min=" + std::to_string(low) + "|Max=" + std::to_string(high) + "]"};
}

/// Each node has random streams of its own, so that a seed gives the same movements whatever the protocol does.
/// Gives the first stream that is left.
std::int64_t installMobility(const ns3::NodeContainer& nodes, const Experiment& experiment) {
  const double topSpeed = experiment.settings.topSpeed;
  std::int64_t stream = 0;
  for (auto node = nodes.Begin(); node != nodes.End(); ++node) {
    const auto places = ns3::CreateObjectWithAttributes<ns3::RandomRectanglePositionAllocator>(
        "X", uniform(0, experiment.side), "Y", uniform(0, experiment.side));
    stream += places->AssignStreams(stream);
    ns3::MobilityHelper mobility;
    mobility.SetPositionAllocator(places);
    mobility.SetMobilityModel("ns3::RandomWaypointMobilityModel", "Speed", uniform(topSpeed / 2, topSpeed), "Pause",
                              uniform(0, 0), "PositionAllocator", ns3::PointerValue(places));
    mobility.Install(*node);
    stream += mobility.AssignStreams(*node, stream);
  }
  return stream;
}

/// ARP repeats a lost request only after a second, which no useful delay bound allows for.
void fillArpCaches(const ns3::NodeContainer& nodes) {
  // In ns-3 3.37 the overload that takes no interfaces crashes on nodes without IPv6.
  ns3::Ipv4InterfaceContainer interfaces;
  for (auto node = nodes.Begin(); node != nodes.End(); ++node) interfaces.Add((*node)->GetObject<ns3::Ipv4>(), 1);
  ns3::NeighborCacheHelper().PopulateNeighborCache(interfaces);
}

void simulate(const Experiment& experiment) {
  const Settings& settings = experiment.settings;
  ns3::RngSeedManager::SetRun(experiment.seed);
  ns3::NodeContainer nodes;
  nodes.Create(experiment.nodes);
  const std::int64_t freeStream = installMobility(nodes, experiment);
  examples::installNetwork(nodes, examples::Radio::Wifi80211p, settings.range);
  fillArpCaches(nodes);

  attachNs3({.positionPeriod = settings.reportPeriod}).linkWithin(settings.range);
  Totals totals;
  installMembership(nodes, settings, freeStream, totals);

  ns3::Simulator::Stop(ns3::Seconds(experiment.duration));
  ns3::Simulator::Run();
  std::cout << "safe distance " << safeDistance(settings) << " m; " << totals.views << " views installed; "
            << totals.datagramEvents << " sends and receives on the air; " << totals.late << " of " << totals.messages
            << " messages missed the delay bound" << std::endl;
  ns3::Simulator::Destroy();
}

}  // namespace
}  // namespace termos::gmp

int main(int argc, char** argv) {
  using namespace termos;
  return examples::reportingErrors("termos-gmp", [&] { gmp::simulate(gmp::readExperiment(argc, argv)); });
}
