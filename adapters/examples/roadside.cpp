// The application of the demo, after Fig. 3 of the 2010 TERMOS paper. Roadside stations broadcast `information` about
// a topic that changes now and then. A vehicle that hears of a version which it lacks asks with `getDetails`, and the
// station looks the `details` up and sends them.

#include <ns3/constant-position-mobility-model.h>
#include <ns3/random-variable-stream.h>
#include <ns3/simulator.h>

#include <array>
#include <deque>
#include <map>

#include "network.h"
#include "road.h"

namespace termos::examples {
namespace {

using namespace std::chrono_literals;

constexpr std::uint16_t kPort = 4000;
constexpr double kRadioRange = 100;
constexpr client::Time kBroadcastPeriod = 1s;
constexpr client::Time kTopicLifetime = 9s;
constexpr client::Time kLookupTime = 700ms;
constexpr client::Time kCacheLifetime = 2s;

enum Type : std::uint8_t { kInformation, kGetDetails, kDetails };
constexpr std::array<std::string_view, 3> kTypeNames{"information", "getDetails", "details"};
constexpr std::array<std::string_view, 3> kTopics{"parking", "signals", "roadworks"};
constexpr std::array<client::Position, 3> kStationPlaces{{{30, 180}, {-30, 400}, {40, 640}}};

struct Message {
  std::uint8_t type = 0;
  std::uint8_t topic = 0;
  std::uint32_t version = 0;

  static Message read(ByteReader& bytes) { return {bytes.u8(), bytes.u8(), bytes.u32()}; }
  ByteWriter write() const { return ByteWriter().u8(type).u8(topic).u32(version); }
};

void decode(Datagram& datagram) {
  ByteReader bytes = datagram.payload();
  const Message message = Message::read(bytes);
  if (!bytes.ok() || message.type >= kTypeNames.size() || message.topic >= kTopics.size()) return;
  datagram.message(kTypeNames[message.type], {{"topic", kTopics[message.topic]}, {"version", message.version}});
}

class Station {
 public:
  Station(const NodePtr& node, std::uint8_t topic, bool fixed)
      : node_(node),
        topic_(topic),
        fixed_(fixed),
        port_(node, kPort, [this](ByteReader bytes, ns3::Ipv4Address from) { heard(Message::read(bytes), from); }) {
    const client::Time offset = 130ms + topic * 270ms;
    after(node, offset, [this] { announce(); });
    after(node, kTopicLifetime + offset - 10ms, [this] { update(); });
  }

 private:
  void announce() {
    port_.broadcast(Message{kInformation, topic_, version_}.write());
    after(node_, kBroadcastPeriod, [this] { announce(); });
  }

  void update() {
    ++version_;
    if (fixed_) cached_.reset();  // The defect: without this, the old version is served until the cache expires.
    after(node_, kTopicLifetime, [this] { update(); });
  }

  void heard(const Message& message, ns3::Ipv4Address from) {
    if (message.type != kGetDetails) return;
    if (cached_ && ns3::Simulator::Now() < cacheEnd_) {
      port_.send(Message{kDetails, topic_, *cached_}.write(), from);
      return;
    }
    after(node_, kLookupTime, [this, from] {
      cached_ = version_;
      cacheEnd_ = ns3::Simulator::Now() + ns3::NanoSeconds(kCacheLifetime.count());
      port_.send(Message{kDetails, topic_, version_}.write(), from);
    });
  }

  NodePtr node_;
  std::uint8_t topic_;
  bool fixed_;
  UdpPort port_;
  std::uint32_t version_ = 1;
  std::optional<std::uint32_t> cached_;
  ns3::Time cacheEnd_;
};

class Vehicle {
 public:
  explicit Vehicle(const NodePtr& node)
      : node_(node),
        port_(node, kPort, [this](ByteReader bytes, ns3::Ipv4Address from) { heard(Message::read(bytes), from); }) {}

 private:
  void heard(const Message& message, ns3::Ipv4Address from) {
    if (message.type == kDetails) known_[message.topic] = message.version;
    if (message.type != kInformation || known_[message.topic] >= message.version) return;
    // At a random moment, or all who heard the broadcast would answer at once.
    after(node_, client::seconds(random_->GetValue(0.01, 0.2)), [this, message, from] {
      port_.send(Message{kGetDetails, message.topic, message.version}.write(), from);
    });
  }

  NodePtr node_;
  UdpPort port_;
  ns3::Ptr<ns3::UniformRandomVariable> random_ = ns3::CreateObject<ns3::UniformRandomVariable>();
  std::map<std::uint8_t, std::uint32_t> known_;
};

void placeStation(const NodePtr& node, std::size_t index) {
  const auto mobility = ns3::CreateObject<ns3::ConstantPositionMobilityModel>();
  mobility->SetPosition({kStationPlaces[index].x, kStationPlaces[index].y, 0});
  node->AggregateObject(mobility);
  ns3Source().rename(node, "rsu" + std::to_string(index + 1));
  after(node, 0s, [node] { ns3Source().attributes(node, {{"type", "rsu"}}); });
}

void simulate(int argc, char** argv) {
  bool fixed = false;
  ns3::CommandLine line;
  line.Usage("The simulation of `termos demo`: vehicles in SUMO ask roadside stations in ns-3 for details.");
  line.AddValue("fixed", "Mend the defect in the stations' cache", fixed);
  RoadOptions road;
  road.parse(line, argc, argv);

  ns3::NodeContainer stationNodes;
  stationNodes.Create(kStationPlaces.size());
  const PlatformOptions options = road.platform();
  installNetwork({stationNodes, options.vehicles}, Radio::Wifi80211p, kRadioRange);

  std::deque<Station> stations;
  for (std::uint32_t i = 0; i < stationNodes.GetN(); ++i) {
    placeStation(stationNodes.Get(i), i);
    stations.emplace_back(stationNodes.Get(i), i, fixed);
  }
  std::deque<Vehicle> vehicles(options.vehicles.Begin(), options.vehicles.End());

  ns3Source().linkWithin(kRadioRange);
  ns3Source().decodeUdp(kPort, Reach::OneHop, decode);
  SumoPlatform(options).run();
}

}  // namespace
}  // namespace termos::examples

int main(int argc, char** argv) {
  using namespace termos::examples;
  return reportingErrors("termos-roadside", [&] { simulate(argc, argv); });
}
