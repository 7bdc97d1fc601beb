// Vehicles that send cooperative awareness messages by the timing rules of ETSI EN 302 637-2, clause 6.1.3, without
// congestion control, and pass a roadside unit, which sends its own far less often. A message has the standard's
// resolutions but not its encoding, and goes out as a UDP broadcast.

#include <ns3/constant-position-mobility-model.h>
#include <ns3/random-variable-stream.h>

#include <cmath>
#include <map>

#include "network.h"
#include "road.h"

namespace termos::examples {
namespace {

using namespace std::chrono_literals;

constexpr std::uint16_t kPort = 2001;
constexpr double kRadioRange = 300;

enum StationType : std::uint8_t { kPassengerCar = 5, kRoadsideUnit = 15 };

struct Rules {
  client::Time checkPeriod = 100ms;  ///< T_CheckCamGen
  client::Time shortest = 100ms;     ///< T_GenCamMin
  client::Time longest = 1s;         ///< T_GenCamMax
  client::Time roadsidePeriod = 2s;
  int repeats = 3;           ///< N_GenCam
  double distance = 4;       ///< Metres.
  double speedChange = 0.5;  ///< m/s
  double turn = 4;           ///< Degrees.
  bool headingsWrap = true;
  bool sendsTwice = false;
};

Rules rulesWith(const std::string& fault) {
  Rules rules;
  if (fault == "send-twice") {
    rules.sendsTwice = true;
  } else if (fault == "slow") {
    rules.longest = 1500ms;
  } else if (fault == "no-wrap") {
    rules.headingsWrap = false;
  } else if (fault == "endless-repeats") {
    rules.repeats = std::numeric_limits<int>::max();
  } else if (fault == "ignore-speed") {
    rules.speedChange = std::numeric_limits<double>::infinity();
  } else if (fault == "eager-rsu") {
    rules.roadsidePeriod = 500ms;
  } else if (fault != "none") {
    throw std::runtime_error("there is no fault '" + fault + "': see --help");
  }
  return rules;
}

ByteWriter encode(const Traveller& state, StationType type = kPassengerCar) {
  ByteWriter bytes;
  bytes.u8(type);
  bytes.u32(std::llround(state.position.x * 100)).u32(std::llround(state.position.y * 100));
  return bytes.u16(std::llround(state.speed * 100)).u16(std::llround(state.angle * 10) % 3600);
}

void decode(Datagram& datagram) {
  ByteReader bytes = datagram.payload();
  const auto type = bytes.u8();
  const double x = static_cast<std::int32_t>(bytes.u32()) / 100.0;
  const double y = static_cast<std::int32_t>(bytes.u32()) / 100.0;
  const double speed = bytes.u16() / 100.0;
  const double heading = bytes.u16() / 10.0;
  if (!bytes.ok()) return;
  datagram.message("cam", {{"station", datagram.source()},
                           {"station_type", type},
                           {"x", x},
                           {"y", y},
                           {"speed", speed},
                           {"heading", heading}});
}

class CamService {
 public:
  CamService(const NodePtr& node, const Rules& rules) : node_(node), rules_(rules), port_(node, kPort) {
    // Each vehicle has its own clock.
    const double phase = ns3::CreateObject<ns3::UniformRandomVariable>()->GetValue(0.001, 0.099);
    after(node, client::seconds(phase), [this] { check(); });
  }

  void update(const Traveller& state) { state_ = state; }
  void stop() {
    state_.reset();
    sent_.reset();
  }

 private:
  void check() {
    after(node_, rules_.checkPeriod, [this] { check(); });
    if (!state_) return;
    elapsed_ += rules_.checkPeriod;
    if (!sent_) {
      repeatsLeft_ = 0;
    } else if (elapsed_ >= rules_.shortest && hasChanged()) {
      interval_ = elapsed_;
      repeatsLeft_ = rules_.repeats;
    } else if (elapsed_ >= (repeatsLeft_ > 0 ? interval_ : rules_.longest)) {
      repeatsLeft_ = std::max(repeatsLeft_ - 1, 0);
    } else {
      return;
    }
    send();
  }

  bool hasChanged() const {
    const double turn = state_->angle - sent_->angle;
    const double moved = std::hypot(state_->position.x - sent_->position.x, state_->position.y - sent_->position.y);
    return std::abs(rules_.headingsWrap ? std::remainder(turn, 360) : turn) > rules_.turn || moved > rules_.distance ||
           std::abs(state_->speed - sent_->speed) > rules_.speedChange;
  }

  void send() {
    sent_ = state_;
    elapsed_ = 0s;
    port_.broadcast(encode(*sent_));
    if (rules_.sendsTwice) after(node_, 20ms, [this, copy = encode(*sent_)] { port_.broadcast(copy); });
  }

  NodePtr node_;
  Rules rules_;
  UdpPort port_;
  std::optional<Traveller> state_;
  std::optional<Traveller> sent_;
  client::Time elapsed_{};
  client::Time interval_{};  ///< T_GenCam, while repeats are left.
  int repeatsLeft_ = 0;
};

class RoadsideUnit {
 public:
  RoadsideUnit(const NodePtr& node, client::Time period) : node_(node), period_(period), port_(node, kPort) {
    node->AggregateObject(ns3::CreateObject<ns3::ConstantPositionMobilityModel>());  // at 0, 0
    ns3Source().rename(node, "rsu");
    sendLater();
  }

 private:
  void sendLater() {
    after(node_, period_, [this] {
      port_.broadcast(encode({}, kRoadsideUnit));
      sendLater();
    });
  }

  NodePtr node_;
  client::Time period_;
  UdpPort port_;
};

void simulate(int argc, char** argv) {
  std::string fault = "none";
  ns3::CommandLine line;
  line.Usage("Vehicles in SUMO send CAMs over ns-3's 802.11p, for the v2x pack.");
  line.AddValue("fault", "A defect to plant: send-twice, slow, no-wrap, endless-repeats, ignore-speed, eager-rsu",
                fault);
  RoadOptions road;
  road.parse(line, argc, argv);
  const Rules rules = rulesWith(fault);

  PlatformOptions options = road.platform();
  const auto roadside = ns3::CreateObject<ns3::Node>();
  installNetwork({options.vehicles, ns3::NodeContainer(roadside)}, Radio::Wifi80211p, kRadioRange);
  RoadsideUnit unit(roadside, rules.roadsidePeriod);
  std::map<std::uint32_t, CamService> services;
  for (auto node = options.vehicles.Begin(); node != options.vehicles.End(); ++node) {
    services.try_emplace((*node)->GetId(), *node, rules);
  }
  options.onStep = [&](const NodePtr& node, const Traveller& state) { services.at(node->GetId()).update(state); };
  options.onLeave = [&](const NodePtr& node) { services.at(node->GetId()).stop(); };

  ns3Source().linkWithin(kRadioRange);
  ns3Source().decodeUdp(kPort, Reach::OneHop, decode);
  SumoPlatform(options).run();
}

}  // namespace
}  // namespace termos::examples

int main(int argc, char** argv) {
  using namespace termos::examples;
  return reportingErrors("termos-cam", [&] { simulate(argc, argv); });
}
