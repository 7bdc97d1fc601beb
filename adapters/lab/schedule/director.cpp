#include "lab/schedule/director.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"

namespace termos::lab {

const std::string& programFor(const Settings& settings, const std::string& id, std::size_t place) {
  const auto own = settings.nodes.find(id);
  if (own != settings.nodes.end() && !own->second.program.empty()) return own->second.program;
  if (settings.dealtPrograms.empty()) {
    throw Error(fmt::format(R"({}: say what node {} runs, as in program = "babeld")", settings.file, id));
  }
  return settings.dealtPrograms[place % settings.dealtPrograms.size()];
}

Director::Director(const Settings& settings, Source source, std::optional<double> range)
    : settings_(settings), source_(source), range_(range), isMixed_(settings.dealtPrograms.size() > 1) {}

std::vector<Change> Director::direct(std::vector<Change> changes) {
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const Time time = changes[i].time;
    take(std::move(changes[i]));
    if (i + 1 == changes.size() || changes[i + 1].time != time) relink(time);
  }
  return std::exchange(directed_, {});
}

bool Director::admits(const std::string& id) {
  if (id.empty() || source_ == Source::Played || admitted_.contains(id)) return true;
  if (!settings_.nodeIds.empty() && std::ranges::count(settings_.nodeIds, id) == 0) return false;
  if (settings_.nodeCount && admitted_.size() == *settings_.nodeCount) return false;
  return admitted_.insert(id).second;
}

void Director::take(Change change) {
  if (change.node.empty()) throw Error("a node's id is empty");
  if (change.kind == EventKind::Action) {
    try {
      faultIn(change);
    } catch (const Error& error) {
      throw Error(
          fmt::format("the fault of node {} at {} s: {}", change.node, formatSeconds(change.time), error.what()));
    }
    return directed_.push_back(std::move(change));
  }
  if (!admits(change.node) || !admits(change.peer)) return;
  if (change.kind == EventKind::Leave) {
    if (present_.erase(change.node) == 0) return;
    positions_.erase(change.node);
    moved_.erase(change.node);
    std::erase_if(inRange_, [&](const Pair& ends) { return ends.first == change.node || ends.second == change.node; });
    return directed_.push_back(std::move(change));
  }
  if (change.kind == EventKind::Node && !present_.contains(change.node)) {
    return introduce(change.time, change.node, std::move(change.fields));
  }
  for (const std::string& id : {change.node, change.peer}) {
    if (id.empty() || present_.contains(id)) continue;
    if (change.kind == EventKind::Unlink && introduced_.contains(id)) return;  // it has left, with its links
    introduce(change.time, id, {});
  }
  sawLink_ = sawLink_ || change.kind == EventKind::Link;
  if (change.kind == EventKind::Position) {
    positions_[change.node] = change.position;
    moved_.insert(change.node);
  }
  directed_.push_back(std::move(change));
}

void Director::introduce(Time time, const std::string& id, NamedValues attributes) {
  const std::size_t place = introduced_.size();
  const bool isNew = introduced_.insert(id).second;
  present_.insert(id);
  // Programs that are dealt in turn would go to other nodes once a node is taken out of the schedule.
  if (isNew && isMixed_) attributes.emplace(kProgramAttribute, Value::text(programFor(settings_, id, place)));
  directed_.push_back({time, EventKind::Node, id, {}, std::move(attributes)});
  if (!isNew || source_ == Source::Played || settings_.radio.empty()) return;
  Change& radio = directed_.emplace_back(plainFault(time, Fault::Kind::Impair, id));
  radio.fields.insert(settings_.radio.begin(), settings_.radio.end());
}

void Director::relink(Time time) {
  for (const std::string& id : std::exchange(moved_, {})) {
    if (!range_) return;
    const Position& here = positions_.at(id);
    for (const auto& [other, there] : positions_) {
      if (other == id) continue;
      const Pair ends = std::minmax(id, other);
      const double x = here.x - there.x, y = here.y - there.y, z = here.z - there.z;
      const bool near = std::sqrt(x * x + y * y + z * z) <= *range_;
      if (near ? !inRange_.insert(ends).second : inRange_.erase(ends) == 0) continue;
      directed_.push_back({time, near ? EventKind::Link : EventKind::Unlink, ends.first, ends.second});
    }
  }
}

}  // namespace termos::lab
