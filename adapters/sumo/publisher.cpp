#include <termos/sumo.h>

#include <thread>

namespace termos {
namespace {

std::string kindName(Traveller::Kind kind) { return kind == Traveller::Kind::Vehicle ? "vehicle" : "person"; }

}  // namespace

SumoPublisher::Step SumoPublisher::step() {
  // FCD labels a step's result with the time at which the step began, and so do we.
  const client::Time time = sumo_.nextTime();
  pace(time);
  Step step{sumo_.step(), {}};

  for (Traveller& traveller : step.present) {
    Known& known = identify(traveller);
    known.lastSeen = time;
    traveller.id = known.node;
    client_.position(time, traveller.id, traveller.position,
                     {{"kind", kindName(traveller.kind)},
                      {"type", traveller.type},
                      {"length", traveller.length},
                      {"speed", traveller.speed},
                      {"acceleration", traveller.acceleration ? *traveller.acceleration : client::Value()},
                      {"angle", traveller.angle},
                      {"lane", traveller.lane},
                      {"pos", traveller.lanePosition}});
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

void SumoPublisher::pace(client::Time time) {
  if (!speed_) return;
  if (!start_) start_.emplace(time, std::chrono::steady_clock::now());
  std::this_thread::sleep_until(start_->second + std::chrono::duration<double>(time - start_->first) / *speed_);
}

SumoPublisher::Known& SumoPublisher::identify(const Traveller& traveller) {
  const auto [entry, isNew] = known_.try_emplace({traveller.kind, traveller.id});
  if (isNew) {
    const auto other = traveller.kind == Traveller::Kind::Vehicle ? Traveller::Kind::Person : Traveller::Kind::Vehicle;
    const auto namesake = known_.find({other, traveller.id});
    const bool taken = namesake != known_.end() && namesake->second.node == traveller.id;
    entry->second.node = taken ? kindName(traveller.kind) + ":" + traveller.id : traveller.id;
  }
  return entry->second;
}

}  // namespace termos
