#include "wires.h"

#include <termos/ns3.h>

#include <ns3/ipv4-address-helper.h>
#include <ns3/point-to-point-helper.h>
#include <ns3/string.h>

namespace termos::examples {

void installWires(const ns3::NodeContainer& nodes, Routing routing) {
  installInternet(nodes, routing);
  ns3::PointToPointHelper wire;
  wire.SetDeviceAttribute("DataRate", ns3::StringValue("5Mbps"));
  wire.SetChannelAttribute("Delay", ns3::StringValue("2ms"));
  ns3::Ipv4AddressHelper addresses("10.1.0.0", "255.255.255.0");
  const auto join = [&](std::uint32_t one, std::uint32_t other) {
    addresses.Assign(wire.Install(nodes.Get(one), nodes.Get(other)));
    addresses.NewNetwork();
    after(nodes.Get(one), {}, [a = nodes.Get(one), b = nodes.Get(other)] { ns3Source().link(a, b); });
  };
  for (std::uint32_t node = 1; node < nodes.GetN(); ++node) join(node, (node - 1) / 2);
  if (nodes.GetN() > 3) join(nodes.GetN() - 1, 0);
}

}  // namespace termos::examples
