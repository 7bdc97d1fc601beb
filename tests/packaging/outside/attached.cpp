#include <termos/ns3.h>

#include <ns3/simulator.h>

int main() {
  const auto node = ns3::CreateObject<ns3::Node>();
  termos::attachNs3();
  ns3::Simulator::Schedule(ns3::Seconds(1), [node] { termos::ns3Source().action(node, "greet", {}); });
  ns3::Simulator::Run();
  ns3::Simulator::Destroy();
}
