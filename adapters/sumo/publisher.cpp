#include <termos/sumo.h>

#include <array>
#include <cstdlib>
#include <thread>

#include "observer.h"

namespace termos {
namespace {

constexpr client::Time kMoment(1);

std::string_view kindName(Traveller::Kind kind) {
  constexpr std::array<std::string_view, 3> kNames{"vehicle", "person", "container"};
  return kNames.at(static_cast<std::size_t>(kind));
}

client::Value unlessEmpty(const std::string& text) { return text.empty() ? client::Value() : text; }

}  // namespace

SumoPublisher::SumoPublisher(Sumo& sumo, Client& client, std::optional<double> speed, const std::string& topics)
    : sumo_(sumo), client_(client), speed_(speed) {
  sumo::Topics wanted;
  wanted.add(topics);
  if (const char* more = std::getenv("TERMOS_SUMO_PUBLISH")) wanted.add(more);  // NOLINT(concurrency-mt-unsafe)
  if (wanted.empty()) return;
  if (sumo.queries() == nullptr) throw std::runtime_error("this SUMO can publish no topics");
  observer_ = std::make_shared<sumo::Observer>(*sumo.queries(), wanted);
}

SumoPublisher::Step SumoPublisher::step() {
  // FCD labels a step's result with the time at which the step began, and so do we.
  const client::Time time = sumo_.nextTime();
  pace(time);
  Step step{sumo_.step(), {}};

  std::vector<sumo::Observer::Action> actions;
  if (observer_ && client_) {
    for (const Traveller& traveller : step.present) identify(traveller);
    actions = observer_->observe(step.present, [&](auto kind, const std::string& id) { return nodeOf({kind, id}); });
  }
  // The monitor ignores what a node does in the instant in which it leaves, so such actions come just before that.
  for (const auto& action : actions) {
    if (action.stays) continue;
    if (known_.count({Traveller::Kind::Vehicle, action.vehicle}) == 0) {  // it came and went within the step
      Known& known = identify({Traveller::Kind::Vehicle, action.vehicle});
      known.lastSeen = time - kMoment;
      client_.node(time - kMoment, known.node);
    }
    client_.action(time - kMoment, nodeOf({Traveller::Kind::Vehicle, action.vehicle}), action.name, action.fields);
  }

  // Travellers mostly come in the order of `known_`, which saves a search for each.
  auto expected = known_.begin();
  for (std::size_t i = 0; i < step.present.size(); ++i) {
    Traveller& traveller = step.present[i];
    const auto isExpected = [&] {
      return expected->first.first == traveller.kind && expected->first.second == traveller.id;
    };
    if (expected == known_.end() || !isExpected()) {
      identify(traveller);
      expected = known_.find({traveller.kind, traveller.id});
    }
    Known& known = (expected++)->second;
    follow(known, traveller, time);
    traveller.id = known.node;
    if (client_) publishPosition(traveller, i, time);
  }
  for (const auto& action : actions) {
    if (action.stays)
      client_.action(time, nodeOf({Traveller::Kind::Vehicle, action.vehicle}), action.name, action.fields);
  }
  for (auto entry = known_.begin(); entry != known_.end();) {
    if (entry->second.lastSeen == time) {
      ++entry;
      continue;
    }
    client_.leave(time, entry->second.node);
    step.left.push_back(std::move(entry->second.node));
    entry = known_.erase(entry);
  }
  // Up to the next step's first event, so that a simulator on the same thread never waits for this source.
  client_.promise(sumo_.nextTime() - (observer_ ? 2 * kMoment : kMoment));
  return step;
}

void SumoPublisher::publishPosition(const Traveller& traveller, std::size_t index, client::Time time) {
  attributes_ = {{"kind", kindName(traveller.kind)},
                 {"type", unlessEmpty(traveller.type)},
                 {"length", traveller.length > 0 ? traveller.length : client::Value()},
                 {"speed", traveller.speed},
                 {"acceleration", traveller.acceleration ? *traveller.acceleration : client::Value()},
                 {"angle", traveller.angle},
                 {"slope", traveller.slope},
                 {"lane", unlessEmpty(traveller.lane)},
                 {"edge", unlessEmpty(observer_ ? observer_->edgeOf(index, traveller) : traveller.edge)},
                 {"pos", traveller.lanePosition},
                 {"parked", traveller.parked ? *traveller.parked : client::Value()}};
  if (observer_) observer_->describe(index, attributes_);
  client_.position(time, traveller.id, traveller.position, attributes_);
}

std::string SumoPublisher::nodeOf(const Key& key) const {
  const auto found = known_.find(key);
  return found != known_.end() ? found->second.node : key.second;
}

/// SUMO gives no lane or place for a parked vehicle, though its FCD output shows those at which it left the road.
void SumoPublisher::follow(Known& known, Traveller& traveller, client::Time time) {
  if (traveller.parked.value_or(false)) {
    const double lastStep = traveller.speed * std::chrono::duration<double>(time - known.lastSeen).count();
    traveller.lane = known.lane;
    traveller.lanePosition = known.lanePosition + (known.parkedAt ? 0 : lastStep);
    known.parkedAt = traveller.position;
  } else if (known.parkedAt && known.parkedAt->x == traveller.position.x && known.parkedAt->y == traveller.position.y) {
    traveller.parked = true;  // it is about to leave, but SUMO still shows it in its space
  } else {
    known.parkedAt.reset();
  }
  known.lane = traveller.lane;
  known.lanePosition = traveller.lanePosition;
  known.lastSeen = time;
}

void SumoPublisher::pace(client::Time time) {
  if (!speed_) return;
  if (!start_) start_.emplace(time, std::chrono::steady_clock::now());
  std::this_thread::sleep_until(start_->second + std::chrono::duration<double>(time - start_->first) / *speed_);
}

SumoPublisher::Known& SumoPublisher::identify(const Traveller& traveller) {
  const auto [entry, isNew] = known_.try_emplace({traveller.kind, traveller.id});
  if (isNew) {
    bool taken = false;
    for (const auto kind : {Traveller::Kind::Vehicle, Traveller::Kind::Person, Traveller::Kind::Container}) {
      const auto namesake = known_.find({kind, traveller.id});
      taken = taken || (namesake != known_.end() && namesake->second.node == traveller.id);
    }
    entry->second.node = taken ? std::string(kindName(traveller.kind)) + ":" + traveller.id : traveller.id;
  }
  return entry->second;
}

}  // namespace termos
