// Linked into termos-manet, this makes ns-3 write its own captures of the run into the current folder. CAPTURES in the
// environment names their kind: radiotap, wifi, ppp or ip.

#include <ns3/internet-stack-helper.h>
#include <ns3/point-to-point-helper.h>
#include <ns3/simulator.h>
#include <ns3/yans-wifi-helper.h>

#include <cstdlib>
#include <string>

namespace {

void enablePcap() {
  const char* given = std::getenv("CAPTURES");
  const std::string kind = given != nullptr ? given : "radiotap";
  if (kind == "ip") return ns3::InternetStackHelper().EnablePcapIpv4All("run");
  if (kind == "ppp") return ns3::PointToPointHelper().EnablePcapAll("run");
  ns3::YansWifiPhyHelper phy;
  phy.SetPcapDataLinkType(kind == "wifi" ? ns3::WifiPhyHelper::DLT_IEEE802_11
                                         : ns3::WifiPhyHelper::DLT_IEEE802_11_RADIO);
  phy.EnablePcapAll("run");
}

const ns3::EventId kAtTheStart = ns3::Simulator::ScheduleNow(&enablePcap);

}  // namespace
