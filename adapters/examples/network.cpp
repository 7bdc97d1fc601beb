#include "network.h"

#include <termos/ns3.h>

#include <ns3/aodv-helper.h>
#include <ns3/double.h>
#include <ns3/dsdv-helper.h>
#include <ns3/inet-socket-address.h>
#include <ns3/internet-stack-helper.h>
#include <ns3/ipv4-address-helper.h>
#include <ns3/olsr-helper.h>
#include <ns3/simulator.h>
#include <ns3/string.h>
#include <ns3/udp-socket-factory.h>
#include <ns3/yans-wifi-helper.h>

#include <iostream>

namespace termos::examples {
namespace {

ns3::NetDeviceContainer installWifi(const ns3::NodeContainer& nodes, Radio radio, double range) {
  ns3::YansWifiChannelHelper channel;
  channel.SetPropagationDelay("ns3::ConstantSpeedPropagationDelayModel");
  channel.AddPropagationLoss("ns3::RangePropagationLossModel", "MaxRange", ns3::DoubleValue(range));
  ns3::YansWifiPhyHelper phy;
  phy.SetChannel(channel.Create());
  ns3::WifiMacHelper mac;
  mac.SetType("ns3::AdhocWifiMac");

  ns3::WifiHelper wifi;
  wifi.SetStandard(radio == Radio::Wifi80211b ? ns3::WIFI_STANDARD_80211b : ns3::WIFI_STANDARD_80211p);
  const ns3::StringValue mode(radio == Radio::Wifi80211b ? "DsssRate2Mbps" : "OfdmRate6MbpsBW10MHz");
  wifi.SetRemoteStationManager("ns3::ConstantRateWifiManager", "DataMode", mode, "ControlMode", mode);
  return wifi.Install(phy, mac, nodes);
}

}  // namespace

void installInternet(const ns3::NodeContainer& nodes, Routing routing) {
  ns3::InternetStackHelper internet;
  internet.SetIpv6StackInstall(false);
  if (routing == Routing::Aodv) internet.SetRoutingHelper(ns3::AodvHelper());
  if (routing == Routing::Olsr) internet.SetRoutingHelper(ns3::OlsrHelper());
  if (routing == Routing::Dsdv) internet.SetRoutingHelper(ns3::DsdvHelper());
  if (!nodes.Get(0)->GetObject<ns3::Ipv4>()) internet.Install(nodes);
}

void installNetwork(const ns3::NodeContainer& nodes, Radio radio, double range, Routing routing) {
  const ns3::NetDeviceContainer devices = installWifi(nodes, radio, range);
  installInternet(nodes, routing);
  const std::string subnet = "10." + std::to_string(nodes.Get(0)->GetObject<ns3::Ipv4>()->GetNInterfaces()) + ".0.0";
  ns3::Ipv4AddressHelper(subnet.c_str(), "255.255.0.0").Assign(devices);
}

ns3::Ipv4Address addressOf(const NodePtr& node) { return node->GetObject<ns3::Ipv4>()->GetAddress(1, 0).GetLocal(); }

void after(const NodePtr& node, client::Time delay, std::function<void()> action) {
  ns3::Simulator::ScheduleWithContext(node->GetId(), ns3::NanoSeconds(delay.count()),
                                      [action = std::move(action)] { action(); });
}

ByteWriter& ByteWriter::padTo(std::size_t size) {
  if (size > bytes_.size()) bytes_.resize(size);
  return *this;
}

ByteWriter& ByteWriter::number(std::uint64_t value, unsigned size) {
  while (size-- > 0) bytes_.push_back(static_cast<std::uint8_t>(value >> (8 * size)));
  return *this;
}

UdpPort::UdpPort(const NodePtr& node, std::uint16_t port, Handler handler)
    : port_(port),
      handler_(std::move(handler)),
      socket_(ns3::Socket::CreateSocket(node, ns3::UdpSocketFactory::GetTypeId())) {
  socket_->SetAllowBroadcast(true);
  socket_->Bind(ns3::InetSocketAddress(ns3::Ipv4Address::GetAny(), port));
  socket_->SetRecvCallback(ns3::MakeCallback(&UdpPort::drain, this));
}

void UdpPort::send(const ByteWriter& payload, ns3::Ipv4Address to) {
  socket_->SendTo(payload.bytes().data(), payload.bytes().size(), 0, ns3::InetSocketAddress(to, port_));
}

void UdpPort::drain(ns3::Ptr<ns3::Socket> socket) {  // NOLINT(performance-unnecessary-value-param): ns-3's signature
  ns3::Address from;
  while (const auto packet = socket->RecvFrom(from)) {
    std::vector<std::uint8_t> bytes(packet->GetSize());
    packet->CopyData(bytes.data(), packet->GetSize());
    if (handler_) handler_({bytes.data(), bytes.size()}, ns3::InetSocketAddress::ConvertFrom(from).GetIpv4());
  }
}

int reportingErrors(const char* program, const std::function<void()>& body) {
  try {
    body();
    return 0;
  } catch (const std::exception& error) {
    ns3Source().abandon(error.what());
    std::cerr << program << ": " << error.what() << '\n';
    return 1;
  }
}

}  // namespace termos::examples
