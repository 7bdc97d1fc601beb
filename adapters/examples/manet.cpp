// An ordinary ns-3 simulation of a mobile ad-hoc network. Its only lines for termos attach it and give the range.

#include <termos/ns3.h>

#include <ns3/command-line.h>
#include <ns3/mobility-helper.h>
#include <ns3/mobility-model.h>
#include <ns3/pointer.h>
#include <ns3/rng-seed-manager.h>
#include <ns3/simulator.h>
#include <ns3/string.h>

#include <algorithm>
#include <deque>
#include <iomanip>
#include <iostream>
#include <stdexcept>

#include "network.h"
#include "routing_faults.h"
#include "wires.h"

namespace termos::examples {
namespace {

constexpr std::uint16_t kDataPort = 9;
constexpr std::uint32_t kMostRadios = 8;

struct Parameters {
  std::string protocol = "aodv";
  std::uint32_t seed = 1;
  std::uint32_t nodes = 30;
  double side = 800;
  double speed = 30;
  double range = 200;
  std::uint32_t radios = 1;
  bool wired = false;
  std::uint32_t flows = 10;
  std::uint32_t sources = 0;
  double rate = 20;
  std::uint32_t size = 128;
  double duration = 30;
  std::string fault = "none";
  bool emptyTcs = false;
};

std::string namesOf(const std::vector<Fault>& faults) {
  std::string names;
  for (const Fault& fault : faults) names.append(names.empty() ? "" : ", ").append(fault.name);
  return names;
}

struct Protocol {
  Routing routing;
  std::vector<Fault> faults;
};

Protocol protocolNamed(const std::string& name) {
  if (name == "aodv") return {Routing::Aodv, aodvFaults()};
  if (name == "olsr") return {Routing::Olsr, olsrFaults()};
  if (name == "dsdv") return {Routing::Dsdv, dsdvFaults()};
  throw std::runtime_error("--protocol must be aodv, olsr or dsdv");
}

void plant(const ns3::NodeContainer& nodes, const std::vector<Fault>& faults, const std::string& name) {
  const auto fault = std::find_if(faults.begin(), faults.end(), [&](const Fault& one) { return one.name == name; });
  if (fault == faults.end())
    throw std::runtime_error("this protocol has no fault '" + name + "'. It has " + namesOf(faults));
  std::for_each(nodes.Begin(), nodes.End(), fault->plant);
}

Parameters readParameters(int argc, char** argv) {
  Parameters p;
  ns3::CommandLine line;
  line.Usage("UDP flows between nodes that move by random waypoint, over 802.11b and ns-3's own AODV, OLSR or DSDV.");
  line.AddValue("protocol", "aodv, olsr or dsdv", p.protocol);
  line.AddValue("seed", "ns-3's run number", p.seed);
  line.AddValue("nodes", "How many nodes", p.nodes);
  line.AddValue("side", "Of the square in which they move, in metres", p.side);
  line.AddValue("speed", "Each leg's speed lies between half of this and this, in m/s; 0 for no movement", p.speed);
  line.AddValue("range", "Of the radio, in metres", p.range);
  line.AddValue("radios", "How many each node has, each on a channel of its own", p.radios);
  line.AddValue("wired", "Join the nodes by point-to-point links, in place of radios", p.wired);
  line.AddValue("flows", "How many flows", p.flows);
  line.AddValue("sources", "How many nodes the flows start from; 0 for any", p.sources);
  line.AddValue("rate", "Packets a second in each flow", p.rate);
  line.AddValue("size", "Bytes in a packet", p.size);
  line.AddValue("duration", "In simulated seconds", p.duration);
  line.AddValue("fault",
                "A defect to plant in the protocol: for AODV " + namesOf(aodvFaults()) + "; for OLSR " +
                    namesOf(olsrFaults()) + "; for DSDV " + namesOf(dsdvFaults()),
                p.fault);
  line.AddValue("empty-tcs", "Add the empty TCs of RFC 3626, 9.3, to ns-3's OLSR", p.emptyTcs);
  line.Parse(argc, argv);
  if (line.GetNExtraNonOptions() > 0) throw std::runtime_error("write options as --name=value");
  if (p.protocol == "dsdv" && (p.wired || p.radios > 1))
    throw std::runtime_error("ns-3's DSDV works on one interface only, so not with --wired or --radios");
  if (p.emptyTcs && p.protocol != "olsr") throw std::runtime_error("--empty-tcs needs --protocol=olsr");
  if (p.radios < 1 || p.radios > kMostRadios)
    throw std::runtime_error("--radios must be from 1 to " + std::to_string(kMostRadios));
  if (p.nodes < 2 || p.sources > p.nodes)
    throw std::runtime_error("--nodes must be at least 2, and at least --sources");
  if (!(p.side > 0 && p.range > 0 && p.rate > 0 && p.duration > 0 && p.speed >= 0)) {
    throw std::runtime_error("--side, --range, --rate and --duration must be above 0, and --speed not below");
  }
  return p;
}

ns3::StringValue uniform(double low, double high) {
  return {"ns3::UniformRandomVariable[Min=" + std::to_string(low) + "|Max=" + std::to_string(high) + "]"};
}

void installMobility(const ns3::NodeContainer& nodes, const Parameters& p) {
  const auto places = ns3::CreateObjectWithAttributes<ns3::RandomRectanglePositionAllocator>("X", uniform(0, p.side),
                                                                                             "Y", uniform(0, p.side));
  ns3::MobilityHelper mobility;
  mobility.SetPositionAllocator(places);
  if (p.speed > 0) {
    mobility.SetMobilityModel("ns3::RandomWaypointMobilityModel", "Speed", uniform(p.speed / 2, p.speed), "Pause",
                              uniform(0, 0), "PositionAllocator", ns3::PointerValue(places));
  }
  mobility.Install(nodes);
}

/// Constant-rate flows between random pairs of nodes, which start in the simulation's second second.
class Traffic {
 public:
  Traffic(const ns3::NodeContainer& nodes, const Parameters& p)
      : interval_(client::seconds(1 / p.rate)), size_(p.size) {
    for (std::uint32_t i = 0; i < p.nodes; ++i) {
      ports_.emplace_back(nodes.Get(i), kDataPort, [this](ByteReader payload, ns3::Ipv4Address) { arrived(payload); });
    }
    const auto random = ns3::CreateObject<ns3::UniformRandomVariable>();
    for (std::uint32_t flow = 0; flow < p.flows; ++flow) {
      const std::uint32_t from = random->GetInteger(0, (p.sources > 0 ? p.sources : p.nodes) - 1);
      const std::uint32_t to = (from + random->GetInteger(1, p.nodes - 1)) % p.nodes;
      sendAfter(client::seconds(random->GetValue(1, 2)), nodes.Get(from), addressOf(nodes.Get(to)));
    }
  }

  void print() const {
    std::cout << "sent " << sent_ << ", delivered " << delivered_ << ", total delay " << delay_ << " ns\n";
  }

 private:
  void sendAfter(client::Time delay, const NodePtr& from, ns3::Ipv4Address to) {
    after(from, delay, [this, from, to] {
      ++sent_;
      ports_[from->GetId()].send(ByteWriter().u64(ns3::Simulator::Now().GetNanoSeconds()).padTo(size_), to);
      sendAfter(interval_, from, to);
    });
  }

  void arrived(ByteReader payload) {
    ++delivered_;
    delay_ += ns3::Simulator::Now().GetNanoSeconds() - payload.u64();
  }

  client::Time interval_;
  std::size_t size_;
  std::deque<UdpPort> ports_;
  std::uint64_t sent_ = 0;
  std::uint64_t delivered_ = 0;
  std::uint64_t delay_ = 0;
};

void printCentre(const ns3::NodeContainer& nodes) {
  ns3::Vector sum;
  for (auto node = nodes.Begin(); node != nodes.End(); ++node) {
    sum = sum + (*node)->GetObject<ns3::MobilityModel>()->GetPosition();
  }
  std::cout << std::setprecision(17) << "the nodes end around " << sum.x / nodes.GetN() << ", " << sum.y / nodes.GetN()
            << '\n';
}

void simulate(const Parameters& p) {
  ns3::RngSeedManager::SetRun(p.seed);
  const auto [routing, faults] = protocolNamed(p.protocol);
  ns3::NodeContainer nodes;
  nodes.Create(p.nodes);
  installMobility(nodes, p);
  if (p.wired) {
    installWires(nodes, routing);
  } else {
    for (std::uint32_t i = 0; i < p.radios; ++i) installNetwork(nodes, Radio::Wifi80211b, p.range, routing);
  }
  if (p.fault != "none") plant(nodes, faults, p.fault);
  if (p.emptyTcs) addEmptyTcs(nodes);
  Traffic traffic(nodes, p);

  attachNs3();
  if (!p.wired) ns3Source().linkWithin(p.range);

  ns3::Simulator::Stop(ns3::Seconds(p.duration));
  ns3::Simulator::Run();
  traffic.print();
  printCentre(nodes);
  ns3::Simulator::Destroy();
}

}  // namespace
}  // namespace termos::examples

int main(int argc, char** argv) {
  using namespace termos::examples;
  return reportingErrors("termos-manet", [&] { simulate(readParameters(argc, argv)); });
}
