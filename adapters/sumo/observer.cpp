#include "observer.h"

#include <algorithm>

#include "conflicts.h"
#include "warn.h"

namespace termos::sumo {
namespace {

/// An attribute cannot be taken back, so this stands for the distance to a leader or signal that isn't there.
constexpr double kFarAway = 1e6;

// The bits of TraCI's stop state.
constexpr int kStopped = 1;
constexpr std::pair<int, std::string_view> kPlaces[] = {
    {16, "bus_stop"}, {32, "container_stop"}, {64, "charging_station"}, {128, "parking_area"}};

std::string_view placeKind(int stopState) {
  for (const auto& [bit, name] : kPlaces) {
    if ((stopState & bit) != 0) return name;
  }
  return "";
}

Topics possibleOf(Topics topics, Queries& sumo) {
  if (sumo.option("mesosim") == "true") {
    const std::initializer_list<Topic> onLanes{Topic::SpeedLimit, Topic::Leader,     Topic::Signal,   Topic::Stop,
                                               Topic::StopLine,   Topic::LaneChange, Topic::Conflict, Topic::Collision};
    if (topics.hasAny(onLanes)) warn("--mesosim has no lanes, so the only topics are edge and teleport");
    for (const Topic topic : onLanes) topics.remove(topic);
  }
  if (topics.has(Topic::Conflict) && !sumo.hasJunctionLanes()) {
    warn("conflicts are not published: the network has no lanes in its junctions. Leave out --no-internal-links");
    topics.remove(Topic::Conflict);
  }
  if (topics.has(Topic::Collision) && sumo.option("collision.action") == "none") {
    warn("collisions are not published: with --collision.action none, SUMO doesn't look for them. Use warn");
    topics.remove(Topic::Collision);
  }
  if (topics.has(Topic::Collision) && sumo.option("collision.check-junctions") != "true") {
    warn("SUMO will not notice collisions in junctions. Give it --collision.check-junctions");
  }
  return topics;
}

std::set<std::string> toSet(const std::vector<std::string>& ids) { return {ids.begin(), ids.end()}; }

}  // namespace

Observer::Observer(Queries& sumo, Topics topics)
    : sumo_(sumo),
      topics_(possibleOf(topics, sumo)),
      published_(topics_.names()),
      stepLength_(sumo.stepLength()),
      collisionsRemove_(sumo.option("collision.action") == "remove"),
      map_(sumo),
      followsWays_(topics_.hasAny({Topic::Leader, Topic::StopLine, Topic::LaneChange, Topic::Conflict})) {}

std::vector<Observer::Action> Observer::observe(const std::vector<Traveller>& travellers, const NodeOf& nodeOf) {
  ++step_;
  signalStates_.clear();
  speedLimits_.clear();
  byIndex_.clear();
  const News news = readNews(nodeOf);
  for (const Traveller& traveller : travellers) {
    Tracked* vehicle = traveller.kind == Traveller::Kind::Vehicle ? &vehicles_[traveller.id] : nullptr;
    byIndex_.push_back(vehicle);
    if (vehicle == nullptr) continue;
    if (vehicle->firstStep == 0) {
      vehicle->firstStep = step_;
      vehicle->id = traveller.id;
      vehicle->node = nodeOf(traveller.kind, traveller.id);
    }
    track(traveller, *vehicle, news);
  }
  forgetThoseGone(news);
  if (topics_.hasAny({Topic::Leader, Topic::Conflict})) relate();
  for (Action& action : actions_) action.stays = vehicles_.count(action.vehicle) > 0;
  return std::exchange(actions_, {});
}

Observer::News Observer::readNews(const NodeOf& nodeOf) {
  News news;
  if (topics_.hasAny({Topic::Collision, Topic::Teleport, Topic::StopLine})) {
    const auto before = std::exchange(colliding_, {});
    for (const Collision& collision : sumo_.collisions()) {
      news.collided.insert({collision.collider, collision.victim});
      // With --collision.action warn, SUMO lists a pair for as long as the two overlap.
      const auto [pair, isFirst] = colliding_.emplace(std::minmax(collision.collider, collision.victim));
      if (isFirst && before.count(*pair) == 0) report(collision, nodeOf);
    }
  }
  if (followsWays_ || topics_.hasAny({Topic::Teleport, Topic::Signal}))
    news.teleported = toSet(sumo_.startedTeleport());
  if (topics_.has(Topic::Stop)) news.stopped = toSet(sumo_.startedStop());
  if (topics_.has(Topic::Teleport)) {
    for (const std::string& id : news.teleported) {
      client::FieldList& fields = act(id, "teleport").add("collided", news.collided.count(id) > 0);
      if (const auto known = vehicles_.find(id); known != vehicles_.end()) fields.add("edge", known->second.edge);
    }
  }
  return news;
}

void Observer::report(const Collision& collision, const NodeOf& nodeOf) {
  const auto& details = collision.details;
  const bool hitPerson =
      details && (details->type == "crossing" || details->type == "walkingarea" || details->type == "sharedLane");
  // SUMO may take the collider away before it is seen again, so this is the last word on where it drove.
  const auto collider = vehicles_.find(collision.collider);
  if (details && !hitPerson && followsWays_ && collider != vehicles_.end() && collider->second.onLane) {
    drive(collider->second, map_.lane(details->lane).edge, details->colliderSpeed);
  }
  if (!topics_.has(Topic::Collision)) return;
  client::FieldList& fields = act(collision.collider, "collision");
  fields.add("victim", nodeOf(hitPerson ? Traveller::Kind::Person : Traveller::Kind::Vehicle, collision.victim));
  if (!details) return;
  fields.add("type", details->type).add("lane", details->lane).add("pos", details->position);
  fields.add("speed", details->colliderSpeed).add("victim_speed", details->victimSpeed);
}

void Observer::track(const Traveller& traveller, Tracked& vehicle, const News& news) {
  const std::string& id = traveller.id;
  vehicle.lastStep = step_;
  if (topics_.has(Topic::Stop)) readStop(vehicle, news);
  const bool droveHere = std::exchange(vehicle.onLane, !traveller.lane.empty()) && news.teleported.count(id) == 0;
  if (!vehicle.onLane) {
    if (!traveller.edge.empty()) {
      vehicle.edge = traveller.edge;
    } else if (vehicle.edge.empty() || droveHere) {  // it has parked
      vehicle.edge = sumo_.edge(id);
    }
    vehicle.leader = {};
    vehicle.signal.reset();
    return;
  }

  const bool onNewLane = !droveHere || vehicle.way.lane()->id != traveller.lane;
  if (onNewLane) {
    Lane& lane = map_.lane(traveller.lane);
    if (droveHere && followsWays_) {
      move(vehicle, lane, traveller.speed);
    } else {
      vehicle.way.placeOn(lane);
    }
  }
  vehicle.edge = vehicle.way.lane()->edge;
  vehicle.position = traveller.lanePosition;
  vehicle.length = traveller.length;
  vehicle.speed = traveller.speed;
  vehicle.acceleration = traveller.acceleration.value_or(0);
  if (topics_.hasAny({Topic::Leader, Topic::Conflict})) {
    if (vehicle.type != traveller.type) vehicle.width = sumo_.width(id);
    vehicle.type = traveller.type;
    vehicle.lateral = sumo_.lateralPosition(id);
  }
  if (followsWays_ || topics_.has(Topic::Signal)) lookAhead(vehicle, onNewLane || news.collided.count(id) > 0);
}

/// In each step SUMO first moves a vehicle along its way, and then lets it change lane.
void Observer::move(Tracked& vehicle, Lane& lane, double speed) {
  const bool wasOncoming = vehicle.way.oncoming();
  const bool reached = drive(vehicle, lane.edge, speed);
  const Lane& from = *vehicle.way.lane();
  if (&from == &lane) return;
  vehicle.way.placeOn(lane);
  if (!topics_.has(Topic::LaneChange)) return;
  if (!reached) {  // a jump, unless it has pulled out into the opposite direction or come back from there
    vehicle.way.plan(vehicle.id, 0, map_, sumo_);
    if (vehicle.way.oncoming() == wasOncoming) return;
  }
  act(vehicle.id, "lane_change").add("from", from.id).add("to", lane.id);
}

/// Takes the vehicle along its way to `edge`, if it can have got there in this step, give or take `slack` metres.
bool Observer::drive(Tracked& vehicle, const std::string& edge, double speed, double slack) {
  if (vehicle.way.oncoming()) return vehicle.way.lane()->edge == edge;
  const double reach = vehicle.position + std::max(speed, vehicle.speed) * stepLength_ + slack;
  const std::vector<Lane*> lanes = vehicle.way.driveTo(edge, reach, map_);
  for (std::size_t i = 1; i < lanes.size(); ++i) {
    vehicle.position -= lanes[i - 1]->length;
    const ControlledLink* link = topics_.has(Topic::StopLine) ? map_.signalBetween(*lanes[i - 1], *lanes[i]) : nullptr;
    if (link == nullptr) continue;
    // Signals switch as a step begins, so the state after the step is the one in which the vehicle moved.
    client::FieldList& fields = act(vehicle.id, "stop_line");
    fields.add("signal", link->signal).add("state", signalLetter(link->signal, link->index));
    fields.add("lane", link->from).add("to", link->to).add("speed", speed);
  }
  return !lanes.empty();
}

/// What lies ahead changes only with the lane or the route, or when a stop, at which SUMO's plan ends, is over.
void Observer::lookAhead(Tracked& vehicle, bool onNewLane) {
  std::string route = sumo_.routeId(vehicle.id);
  const bool onNewRoute = route != vehicle.route;
  if (onNewRoute) {
    vehicle.route = std::move(route);
    vehicle.destination = sumo_.destination(vehicle.id);
  }
  const Way& way = vehicle.way;
  const bool planEndsHere = way.here() + 1 == way.stretches().size() && vehicle.edge != vehicle.destination;
  if (followsWays_ && (onNewLane || onNewRoute || planEndsHere)) {
    constexpr double kWidestFoe = 5;  // metres: a crossing is not cleared until the rear is past the foe's whole width
    vehicle.way.plan(vehicle.id, vehicle.length + kWidestFoe, map_, sumo_);
  }
  if (topics_.has(Topic::Signal) && (onNewLane || onNewRoute)) {
    vehicle.signal = way.oncoming() ? std::nullopt : sumo_.nextSignal(vehicle.id);
    if (vehicle.signal) vehicle.signal->distance += vehicle.position;
  }
}

void Observer::readStop(Tracked& vehicle, const News& news) {
  const int state = sumo_.stopState(vehicle.id);
  if (std::exchange(vehicle.stopState, state) == state && news.stopped.count(vehicle.id) == 0) return;
  vehicle.stoppingPlace = placeKind(state).empty() ? "" : sumo_.stoppingPlace(vehicle.id);
}

void Observer::forgetThoseGone(const News& news) {
  // One whose route ends just after a signal crosses the line and arrives in the same step.
  for (const std::string& id : topics_.has(Topic::StopLine) ? sumo_.arrived() : std::vector<std::string>()) {
    const auto found = vehicles_.find(id);
    const bool removed = collisionsRemove_ && news.collided.count(id) > 0;  // which SUMO counts as an arrival
    if (found == vehicles_.end() || removed || news.teleported.count(id) > 0) continue;
    Tracked& vehicle = found->second;
    constexpr double kStanding = 0.1;                            // m/s
    constexpr double kHardestAcceleration = 6;                   // m/s²
    if (!vehicle.onLane || vehicle.speed < kStanding) continue;  // it was taken away, perhaps from a red light
    drive(vehicle, vehicle.destination, vehicle.speed, kHardestAcceleration * stepLength_ * stepLength_);
  }
  for (auto entry = vehicles_.begin(); entry != vehicles_.end();) {
    entry = entry->second.lastStep == step_ ? std::next(entry) : vehicles_.erase(entry);
  }
}

void Observer::relate() {
  std::vector<const Vehicle*> onLanes;
  for (const Tracked* vehicle : byIndex_) {
    if (vehicle != nullptr && vehicle->onLane) onLanes.push_back(vehicle);
  }
  std::vector<Conflict> conflicts;
  const Leaders leaders(onLanes);
  for (Tracked* vehicle : byIndex_) {
    if (vehicle == nullptr || !vehicle->onLane) continue;
    const auto [ahead, gap] = vehicle->leader = leaders.of(*vehicle);
    if (ahead == nullptr || !ahead->way.oncoming()) continue;
    vehicle->leader = {};
    const double closing = vehicle->speed + ahead->speed;
    if (gap < closing * kHorizon) conflicts.push_back({ahead, vehicle, "oncoming", gap / closing, gap});
  }
  if (!topics_.has(Topic::Conflict)) return;
  for (const Conflict& conflict : conflictsAtJunctions(onLanes, map_)) conflicts.push_back(conflict);
  for (const Conflict& conflict : conflicts) {
    client::FieldList& fields = act(conflict.vehicle->id, "conflict");
    fields.add("foe", conflict.foe->node).add("kind", conflict.kind);
    fields.add("ttc", conflict.time).add("distance", conflict.distance);
  }
}

void Observer::describe(std::size_t index, std::vector<client::Field>& attributes) {
  if (byIndex_[index] == nullptr) return;
  const Tracked& vehicle = *byIndex_[index];
  const auto add = [&](std::string_view name, client::Value value) { attributes.push_back({name, value}); };
  if (vehicle.firstStep == step_) add("published", published_);
  if (topics_.has(Topic::SpeedLimit) && vehicle.onLane) add("speed_limit", speedLimit(*vehicle.way.lane()));
  if (topics_.has(Topic::Leader)) {
    const auto [leader, gap] = vehicle.leader;
    add("leader", leader != nullptr ? std::string_view(leader->node) : "");
    add("gap", leader != nullptr ? gap : kFarAway);
  }
  if (topics_.has(Topic::Signal)) {
    const std::optional<NextSignal>& signal = vehicle.signal;
    add("signal", signal ? std::string_view(signal->id) : "");
    add("signal_state", signal ? signalLetter(signal->id, signal->index) : "");
    add("signal_distance", signal ? signal->distance - vehicle.position : kFarAway);
  }
  if (topics_.has(Topic::Stop)) {
    add("stopped", (vehicle.stopState & kStopped) != 0);
    add("stop", vehicle.stoppingPlace);
    add("stop_kind", placeKind(vehicle.stopState));
  }
}

const std::string& Observer::edgeOf(std::size_t index, const Traveller& traveller) const {
  return topics_.has(Topic::Edge) && byIndex_[index] != nullptr ? byIndex_[index]->edge : traveller.edge;
}

client::FieldList& Observer::act(const std::string& vehicle, std::string_view name) {
  return actions_.emplace_back(Action{vehicle, name}).fields;
}

std::string_view Observer::signalLetter(const std::string& signal, int index) {
  const auto [entry, isNew] = signalStates_.try_emplace(signal);
  if (isNew) entry->second = sumo_.signalState(signal);
  return std::string_view(entry->second).substr(static_cast<std::size_t>(index), 1);
}

double Observer::speedLimit(const Lane& lane) {
  const auto [entry, isNew] = speedLimits_.try_emplace(&lane);
  if (isNew) entry->second = sumo_.speedLimit(lane.id);
  return entry->second;
}

}  // namespace termos::sumo
