#include "traces/sumo/fcd_steps.h"

#include <fmt/core.h>

#include <cmath>

#include "core/error.h"
#include "traces/parsing/dates.h"
#include "traces/parsing/words.h"

namespace termos {

FcdSteps::FcdSteps(Symbols& symbols, const TraceOptions& options, std::function<void(const Event&)> add)
    : symbols_(symbols), coordinates_(options), add_(std::move(add)), degreesConfirmed_(options.geo) {}

bool FcdSteps::isName(std::string_view attribute) {
  return attribute == "id" || attribute == "type" || attribute == "lane" || attribute == "edge" ||
         attribute == "vehicle" || attribute == "leaderID";
}

Time FcdSteps::timeOf(std::string_view text) {
  const std::optional<Time> time = text.find(':') == std::string_view::npos ? parseTime(text) : parseClock(text);
  if (!time) refuseText("the step's time", text, "seconds or HH:MM:SS");
  return *time;
}

void FcdSteps::beginStep(Time time) {
  if (time < time_) {
    throw Error(fmt::format("time goes back, from {} to {}; FCD must be sorted by time", formatSeconds(time_),
                            formatSeconds(time)));
  }
  if (time > time_) {
    endStep();
    stepHasEvents_ = false;
    beginsMidRun_ = time_ == kBeforeAll && time > 0;
  }
  time_ = time;
  inStep_ = true;
}

void FcdSteps::addTraveller(Kind kind, std::span<const Attribute> attributes, Arena& arena) {
  const std::string_view kindName = kKinds[indexOf(kind)];
  if (!inStep_) throw Error(fmt::format("a {} stands outside any timestep", kindName));
  const std::span<Field> fields = arena.allocate<Field>(attributes.size() + 2);
  fields[0] = {nameAt(0, "kind"), Value::text(kindName)};
  std::size_t count = 1;
  std::string_view id, x, y, z;
  Value speed, alongLane, angle;
  std::string_view lane;
  bool saysParked = false;
  for (const auto& [name, text] : attributes) {
    if (name == "id" || name == "x" || name == "y" || name == "z") {
      (name == "id" ? id : name == "x" ? x : name == "y" ? y : z) = text;
    } else if (name != "kind") {
      const Value value = isName(name) ? textOf(name, text) : attributeOf(name, text);
      fields[count] = {nameAt(count, name), value.copyTo(arena)};
      ++count;
      if (name == "speed") speed = value;
      if (name == "pos") alongLane = value;
      if (name == "angle") angle = value;
      if (name == "lane") lane = text;
      if (name == "parked") saysParked = true;
    }
  }
  if (id.empty()) refuseText("the id", id, "given for every traveller");
  if (x.empty() && y.empty()) throw Error("there is no x and y; SUMO's --fcd-output.attributes must include them");
  const Position written{numberOf("x", x), numberOf("y", y), z.empty() ? 0 : numberOf("z", z)};

  Traveller& traveller = identify(kind, id);
  if (coordinates_.isGeographic() && !degreesConfirmed_) checkDegrees(traveller, written, speed);
  traveller.lastSeen = time_;
  traveller.written = written;
  Event event{.time = time_, .kind = EventKind::Position, .node = traveller.node};
  event.position = coordinates_.toMetres(written);
  if (kind == Kind::Vehicle && !saysParked && !lane.empty() && alongLane.isNumber() && speed.isNumber()) {
    const std::optional<double> heading = angle.isNumber() ? std::optional(angle.asReal()) : std::nullopt;
    const std::optional<bool> parked =
        traveller.parking.see(lane, {event.position, alongLane.asReal(), speed.asReal(), heading}, beginsMidRun_);
    if (parked) {
      fields[count] = {nameAt(count, "parked"), Value::boolean(*parked)};
      ++count;
    }
  }
  event.fields = fields.first(count);
  add_(event);
  stepHasEvents_ = true;
}

void FcdSteps::endStep() {
  if (!std::exchange(inStep_, false)) return;
  std::erase_if(present_, [&](const Key& key) {
    const auto entry = travellers_.find(key);
    if (entry->second.lastSeen == time_) return false;
    add_({.time = time_, .kind = EventKind::Leave, .node = entry->second.node});
    stepHasEvents_ = true;
    travellers_.erase(entry);
    return true;
  });
  if (!stepHasEvents_) add_({.time = time_});
}

void FcdSteps::abandonStep() {
  if (time_ != kBeforeAll) add_({.time = inStep_ ? time_ : time_ + 1});
  inStep_ = false;
}

FcdSteps::Traveller& FcdSteps::identify(Kind kind, std::string_view id) {
  const NodeId plain = symbols_.internNode(textOf("the id", id));
  if (const auto known = travellers_.find(Key(kind, plain)); known != travellers_.end()) return known->second;
  NodeId node = plain;
  for (const Kind other : {Kind::Vehicle, Kind::Person, Kind::Container}) {
    const auto namesake = travellers_.find(Key(other, plain));
    if (namesake == travellers_.end() || namesake->second.node != plain) continue;
    node = symbols_.internNode(Value::text(fmt::format("{}:{}", kKinds[indexOf(kind)], id)));
  }
  present_.emplace_back(kind, plain);
  return travellers_[present_.back()] = {node};
}

NameId FcdSteps::nameAt(std::size_t place, std::string_view name) {
  if (place == recent_.size()) recent_.push_back(symbols_.internName(name));
  if (symbols_.name(recent_[place]) != name) recent_[place] = symbols_.internName(name);
  return recent_[place];
}

/// On a network without a projection SUMO writes metres, under a header that says otherwise. The first move shows it.
void FcdSteps::checkDegrees(const Traveller& traveller, Position written, Value speed) {
  if (traveller.lastSeen == kBeforeAll || !speed.isNumber()) return;
  const double metres =
      speed.asReal() * (static_cast<double>(time_) - static_cast<double>(traveller.lastSeen)) / kSecond;
  if (metres < 0.1) return;
  const double moved = std::hypot(written.x - traveller.written.x, written.y - traveller.written.y);
  if (moved > metres / 10) {
    throw Error(
        "the header says fcd-output.geo, but x and y move like metres, as they do when the network has no "
        "projection; pass --metres, or --geo");
  }
  degreesConfirmed_ = moved > 0;
}

}  // namespace termos
