#include <termos/sumo.h>

#include <array>
#include <thread>

namespace termos {
namespace {

std::string kindName(Traveller::Kind kind) {
  constexpr std::array kNames{"vehicle", "person", "container"};
  return kNames.at(static_cast<std::size_t>(kind));
}

client::Value unlessEmpty(const std::string& text) { return text.empty() ? client::Value() : text; }

}  // namespace

SumoPublisher::Step SumoPublisher::step() {
  // FCD labels a step's result with the time at which the step began, and so do we.
  const client::Time time = sumo_.nextTime();
  pace(time);
  Step step{sumo_.step(), {}};

  for (Traveller& traveller : step.present) {
    Known& known = identify(traveller);
    follow(known, traveller, time);
    traveller.id = known.node;
    client_.position(time, traveller.id, traveller.position,
                     {{"kind", kindName(traveller.kind)},
                      {"type", unlessEmpty(traveller.type)},
                      {"length", traveller.length > 0 ? traveller.length : client::Value()},
                      {"speed", traveller.speed},
                      {"acceleration", traveller.acceleration ? *traveller.acceleration : client::Value()},
                      {"angle", traveller.angle},
                      {"slope", traveller.slope},
                      {"lane", unlessEmpty(traveller.lane)},
                      {"edge", unlessEmpty(traveller.edge)},
                      {"pos", traveller.lanePosition},
                      {"parked", traveller.parked ? *traveller.parked : client::Value()}});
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
  // Up to the next step, so that a simulator on the same thread never waits for this source.
  client_.promise(sumo_.nextTime() - client::Time(1));
  return step;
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
    entry->second.node = taken ? kindName(traveller.kind) + ":" + traveller.id : traveller.id;
  }
  return entry->second;
}

}  // namespace termos
