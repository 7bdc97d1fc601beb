#include <ns3/mobility-model.h>

#include <algorithm>
#include <array>
#include <optional>

#include "tap.h"

namespace termos {
namespace {

/// These add up their movement at each GetPosition(), so asking for it changes how later positions are rounded. They
/// move in straight lines and announce every turn, so the tap asks only then, when no time has passed for them.
bool movesInAnnouncedLines(const ns3::MobilityModel& model) {
  constexpr std::array<std::string_view, 6> kModels{
      "ns3::ConstantVelocityMobilityModel",  "ns3::GaussMarkovMobilityModel",
      "ns3::RandomDirection2dMobilityModel", "ns3::RandomWalk2dMobilityModel",
      "ns3::RandomWaypointMobilityModel",    "ns3::SteadyStateRandomWaypointMobilityModel"};
  return std::find(kModels.begin(), kModels.end(), model.GetInstanceTypeId().GetName()) != kModels.end();
}

struct Motion {
  ns3::Vector position;
  ns3::Vector velocity;

  bool operator==(const Motion& other) const { return position == other.position && velocity == other.velocity; }
};

class MobilityTap final : public Tap {
 public:
  MobilityTap(TapContext& context, std::uint32_t node, const ns3::Ptr<ns3::MobilityModel>& model)
      : context_(context), node_(node), model_(model), extrapolates_(movesInAnnouncedLines(*model)) {
    if (!extrapolates_) return;
    model->TraceConnectWithoutContext("CourseChange", ns3::MakeCallback(&MobilityTap::turned, this));
    turned(model);
  }

  void sample() override {
    if (!context_.publishes(node_)) return;
    const Motion motion = extrapolates_ ? extrapolate() : ask();
    NodeDirectory::Entry& entry = context_.nodes[node_];
    entry.position = {motion.position.x, motion.position.y, motion.position.z};
    if (!entry.ownsPosition || published_ == motion) return;
    published_ = motion;
    context_.client.position(simulatorTime(), context_.nodes.id(node_), *entry.position,
                             {{"speed", motion.velocity.GetLength()}});
  }

 private:
  Motion ask() const { return {model_->GetPosition(), model_->GetVelocity()}; }

  void turned(ns3::Ptr<const ns3::MobilityModel> /*model*/) {
    turn_ = ask();
    turnTime_ = simulatorTime();
  }

  Motion extrapolate() const {
    const double seconds = std::chrono::duration<double>(simulatorTime() - turnTime_).count();
    const ns3::Vector& v = turn_.velocity;
    return {turn_.position + ns3::Vector(v.x * seconds, v.y * seconds, v.z * seconds), v};
  }

  TapContext& context_;
  std::uint32_t node_;
  ns3::Ptr<ns3::MobilityModel> model_;
  bool extrapolates_;
  Motion turn_;
  client::Time turnTime_{};
  std::optional<Motion> published_;
};

}  // namespace

std::unique_ptr<Tap> tapMobility(TapContext& context, const ns3::Ptr<ns3::Node>& node) {
  const auto model = node->GetObject<ns3::MobilityModel>();
  return model ? std::make_unique<MobilityTap>(context, node->GetId(), model) : nullptr;
}

}  // namespace termos
