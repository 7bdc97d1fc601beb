#include "checker/snapshots.h"

#include <algorithm>
#include <span>

#include "checker/updates.h"

namespace termos::reference {
namespace {

void update(Node& node, const Event& event) {
  if (event.kind == Event::Kind::Position) node.position = event.position;
  for (const auto& [name, value] : event.fields) node.attributes[name] = value;
  std::size_t axis = 0;
  for (const char* name : {"x", "y", "z"}) {
    node.attributes.erase(name);
    if (node.position) node.attributes[name] = makeReal((*node.position)[axis++]);
  }
}

void change(Topology& topology, const Event& event) {
  switch (event.kind) {
    case Event::Kind::Position:
    case Event::Kind::Node:
      update(topology[event.node], event);
      break;
    case Event::Kind::Leave:
      topology.erase(event.node);
      for (auto& [id, node] : topology) node.links.erase(event.node);
      break;
    case Event::Kind::Link:
      topology[event.node].links[event.peer.value()] = event.name;
      topology[event.peer.value()].links[event.node] = event.name;
      break;
    case Event::Kind::Put:
      topology[event.node].tables[event.name][event.key.value()] = event.fields;
      break;
    case Event::Kind::Erase:
      if (topology.contains(event.node)) topology[event.node].tables[event.name].erase(event.key.value());
      break;
    default:
      if (!linkBetween(topology, event.node, event.peer.value())) break;
      topology[event.node].links.erase(event.peer.value());
      topology[event.peer.value()].links.erase(event.node);
  }
}

void linkByRange(Topology& topology, const Ranges& ranges) {
  for (auto& [id, node] : topology) {
    node.links.clear();
    for (const auto& [otherId, other] : topology) {
      if (id == otherId || !node.position || !other.position) continue;
      if (const auto label = labelInRange(ranges, *node.position, *other.position)) node.links[otherId] = *label;
    }
  }
}

/// The state that the input and a file's rules have made so far.
class Camera {
 public:
  explicit Camera(const Declarations& declared) : declared_(declared), log_(declared) {}

  /// Also takes the earlier instants that writes and removals make.
  void advanceTo(Nanoseconds time, std::span<const Event> instant) {
    while (nextDue() && *nextDue() < time) take(*nextDue(), {});
    take(time, instant);
  }

  Timeline timeline() const { return {snapshots_, log_.skipped()}; }

 private:
  std::optional<Nanoseconds> nextDue() const {
    return snapshots_.empty() ? std::nullopt : log_.nextDueAfter(snapshots_.back().time);
  }

  /// False if no event of the instant concerns the topology.
  bool changeAtOnce(std::span<const Event> instant) {
    bool changed = false;
    for (const Event& event : instant) {
      if (isMessageOrAction(event) || event.kind == Event::Kind::Tick) continue;
      change(input_, event);
      if (event.kind == Event::Kind::Leave) log_.drop(event.node);
      for (const auto& [id, node] : input_) everPresent_.insert(id);
      changed = true;
    }
    for (const Event& event : instant) {
      if (!isMessageOrAction(event) || !everPresent_.insert(event.node).second) continue;
      input_.try_emplace(event.node);
      changed = true;
    }
    return changed;
  }

  Topology viewAt(Nanoseconds time) const {
    Topology view = input_;
    if (!declared_.ranges.empty()) linkByRange(view, declared_.ranges);
    for (auto& [id, node] : view) {
      for (const auto& [other, label] : node.links) node.tables["link"][makeText(other)] = {{"label", makeText(label)}};
    }
    log_.overlay(view, time);
    return view;
  }

  void take(Nanoseconds time, std::span<const Event> instant) {
    const auto before = snapshots_.empty() ? std::make_shared<const Topology>() : snapshots_.back().topology;
    Snapshot snapshot{time, before};
    if (changeAtOnce(instant) || nextDue() == time) {
      snapshot.topology = std::make_shared<const Topology>(viewAt(time));
      snapshot.updates =
          std::make_shared<const Trace>(updatesBetween(*before, *snapshot.topology, declared_.watched, time));
      for (const Event& update : *snapshot.updates) snapshot.events.push_back(&update);
    }
    for (const Event& event : instant) {
      if (isMessageOrAction(event) && input_.contains(event.node)) snapshot.events.push_back(&event);
    }
    for (const Event* event : snapshot.events) log_.react(*event, *snapshot.topology);
    snapshots_.push_back(snapshot);
  }

  const Declarations& declared_;
  Topology input_;
  Names everPresent_;
  WriteLog log_;
  std::vector<Snapshot> snapshots_;
};

}  // namespace

Timeline takeSnapshots(const Trace& trace, const Declarations& declared) {
  Camera camera(declared);
  for (auto first = trace.begin(); first != trace.end();) {
    const auto last = std::find_if(first, trace.end(), [&](const Event& event) { return event.time != first->time; });
    camera.advanceTo(first->time, {first, last});
    first = last;
  }
  if (!trace.empty() && !declared.file->rules.empty()) camera.advanceTo(trace.back().time + 1, {});
  return camera.timeline();
}

}  // namespace termos::reference
