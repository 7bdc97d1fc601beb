#include "lab/schedule/change_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.h"
#include "lab/schedule/fault.h"

namespace termos::lab {
namespace {

Change changeOf(const Event& event, const Symbols& symbols, Time origin) {
  const auto idOf = [&](NodeId node) { return node == NodeId::None ? "" : formatNodeId(symbols.node(node)); };
  if (std::abs(static_cast<double>(event.time) - static_cast<double>(origin)) > 9 * kLongestSeconds * kSecond) {
    throw Error("the source's times are centuries away from the lab's time 0");
  }
  Change change{event.time - origin, event.kind, idOf(event.node), idOf(event.peer)};
  for (const Field& field : event.fields) change.fields.emplace(symbols.name(field.name), field.value);
  if (event.kind == EventKind::Position) change.position = event.position;
  return change;
}

/// What is left at time 0 of a fault that began no later.
std::optional<Change> restOf(Change fault) {
  const Time start = std::exchange(fault.time, 0);
  const std::optional<Duration> lasts = faultIn(fault).lasts;
  if (start == 0 || !lasts) return fault;
  if (start + *lasts <= 0) return std::nullopt;
  fault.fields["for"] = OwnedValue(Value::real(static_cast<double>(start + *lasts) / kSecond));
  return fault;
}

}  // namespace

std::vector<Change> ChangeReader::read(const Batch& batch, const Symbols& symbols) {
  std::vector<Change> changes;
  if (!origin_ && !batch.events.empty()) origin_ = batch.events.front().time;
  if (!origin_ || batch.promise == kBeforeAll) return changes;
  for (const Event& event : batch.events) {
    const bool isFault = event.kind == EventKind::Action && symbols.name(event.name) == kFaultAction;
    if (event.kind == EventKind::Action && !isFault) otherActions_.emplace(symbols.name(event.name));
    if (event.kind > EventKind::Unlink && !isFault) continue;
    Change change = changeOf(event, symbols, *origin_);
    // A late `unlink` would bring back a node that has left.
    if (change.kind == EventKind::Unlink && (gone_.contains(change.node) || gone_.contains(change.peer))) continue;
    if (change.time > 0) addOutcome(changes);
    isFolding_ = isFolding_ || change.time < 0;
    notePresence(change);
    if (isFolding_)
      fold(std::move(change));
    else
      changes.push_back(std::move(change));
  }
  promise_ = batch.promise;
  if (promise_ < *origin_) return changes;
  addOutcome(changes);
  reached_ = promise_ - *origin_;
  return changes;
}

void ChangeReader::checkReachedOrigin() const {
  if (reached_ || promise_ == kBeforeAll) return;
  throw Error(fmt::format("it ends at {} s, but the lab is to begin from {} s", formatSeconds(promise_),
                          formatSeconds(*origin_)));
}

void ChangeReader::notePresence(const Change& change) {
  if (change.kind == EventKind::Leave && isFolding_) gone_.insert(change.node);
  if (change.kind == EventKind::Leave || change.kind == EventKind::Action) return;
  for (const std::string& id : {change.node, change.peer}) gone_.erase(id);
}

void ChangeReader::fold(Change change) {
  if (change.kind == EventKind::Action) {
    if (std::optional<Change> rest = restOf(std::move(change))) faults_.push_back(std::move(*rest));
    return;
  }
  if (change.kind == EventKind::Leave) {
    nodes_.erase(change.node);
    std::erase_if(links_, [&](const auto& ends) { return ends.first == change.node || ends.second == change.node; });
    return;
  }
  for (const std::string& id : {change.node, change.peer}) {
    if (!id.empty() && !nodes_.contains(id)) nodes_[id].arrival = arrivals_++;
  }
  if (change.kind == EventKind::Link) links_.insert(std::minmax(change.node, change.peer));
  if (change.kind == EventKind::Unlink) links_.erase(std::minmax(change.node, change.peer));
  if (!change.peer.empty()) return;
  EarlyNode& node = nodes_[change.node];
  for (const auto& [name, value] : change.fields) node.attributes[name] = value;
  if (change.kind == EventKind::Position) node.position = change.position;
}

void ChangeReader::addOutcome(std::vector<Change>& changes) {
  if (!std::exchange(isFolding_, false)) return;
  std::map<std::size_t, std::string> byArrival;
  for (const auto& [id, node] : nodes_) byArrival.emplace(node.arrival, id);
  for (const auto& [arrival, id] : byArrival) {
    const EarlyNode& node = nodes_.at(id);
    changes.push_back({0, EventKind::Node, id, {}, node.attributes});
    if (node.position) changes.push_back({0, EventKind::Position, id, {}, {}, *node.position});
  }
  for (const auto& [node, peer] : links_) changes.push_back({0, EventKind::Link, node, peer});
  changes.insert(changes.end(), faults_.begin(), faults_.end());
}

}  // namespace termos::lab
