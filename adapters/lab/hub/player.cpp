#include "lab/hub/player.h"

#include <algorithm>

namespace termos::lab {
namespace {

/// The fault that ends one which has a length. The hub ends drops and impairments itself.
std::optional<Fault::Kind> remedyFor(Fault::Kind kind) {
  if (kind == Fault::Kind::OneWay) return Fault::Kind::TwoWay;
  if (kind == Fault::Kind::Kill) return Fault::Kind::Start;
  if (kind == Fault::Kind::Pause) return Fault::Kind::Resume;
  return std::nullopt;
}

/// `kind` is one that has a remedy.
bool suffers(const Node& node, Fault::Kind kind, Number peer) {
  if (kind == Fault::Kind::OneWay) return node.unheardBy.contains(peer);
  return kind == Fault::Kind::Kill ? node.killed : node.paused;
}

}  // namespace

void Player::add(std::vector<Change> changes) {
  const Time now = workshop_.loop.now();
  for (auto first = changes.begin(); first != changes.end();) {
    const auto last =
        std::find_if(first, changes.end(), [&](const Change& change) { return change.time != first->time; });
    std::vector<Change> instant(std::make_move_iterator(first), std::make_move_iterator(last));
    const Time time = std::max(now, first->time);
    for (Change& change : instant) change.time = time;
    workshop_.loop.at(time, [this, instant = std::move(instant)] { play(instant); });
    first = last;
  }
}

void Player::play(const std::vector<Change>& instant) {
  workshop_.timeline.beginInstant(instant.front().time);
  for (const Change& change : instant) {
    workshop_.keeper.change(change);
    if (change.kind == EventKind::Action) strike(change);
    if (change.kind != EventKind::Action) network_.apply(change);
  }
}

void Player::strike(const Change& change) {
  using enum Fault::Kind;
  const Fault fault = faultIn(change);
  Node& node = network_.node(change.node);
  const Number peer = change.peer.empty() ? 0 : network_.node(change.peer).number;
  if (fault.kind == Restart && node.killed) return;  // or it would end the kill
  planRemedy(change, fault, node, peer);
  // A node that is off can do nothing, so its fault is told while it is on: before it stops, or after it starts.
  const bool wasOn = node.machine != nullptr;
  if (wasOn) publishFault(change, node);
  if (fault.kind == Drop || fault.kind == Impair) hub_.addFault(change.time, fault, node.number, peer);
  if (fault.kind == OneWay || fault.kind == TwoWay)
    network_.setUnheard(node, network_.node(peer), fault.kind == OneWay);
  if (fault.kind == Pause || fault.kind == Resume) network_.setPaused(node, fault.kind == Pause);
  if (fault.kind == Kill || fault.kind == Restart) network_.setKilled(node, true);
  if (fault.kind == Restart) workshop_.timeline.beginNextInstant();  // or the monitor would never see it gone
  if (fault.kind == Start || fault.kind == Restart) network_.setKilled(node, false);
  if (!wasOn && node.machine) publishFault(change, node);
}

/// Called before the fault takes effect.
void Player::planRemedy(const Change& change, const Fault& fault, const Node& node, Number peer) {
  const std::optional<Fault::Kind> remedy = remedyFor(fault.kind);
  if (!remedy) return;
  const Time ownEnd = fault.lasts ? change.time + *fault.lasts : kAfterAll;
  Time& lastEnd = ends_[{fault.kind, node.number, peer}];
  lastEnd = suffers(node, fault.kind, peer) ? std::max(lastEnd, ownEnd) : ownEnd;
  if (!fault.lasts) return;
  const Change end = plainFault(ownEnd, *remedy, change.node, change.peer);
  workshop_.loop.at(end.time, [this, end, &lastEnd, &node, kind = fault.kind, peer] {
    if (end.time != lastEnd || !suffers(node, kind, peer)) return;
    workshop_.timeline.beginInstant(end.time);
    strike(end);
  });
}

void Player::publishFault(const Change& change, const Node& node) {
  Timeline& timeline = workshop_.timeline;
  std::vector<NamedValue> fields;
  for (const auto& [name, value] : change.fields) fields.emplace_back(name, *value);
  timeline.add({.kind = EventKind::Action,
                .node = workshop_.roster.node(node.number),
                .peer = change.peer.empty() ? NodeId::None : workshop_.roster.node(network_.node(change.peer).number),
                .name = timeline.symbols().internName(kFaultAction),
                .fields = timeline.copy(fields)});
}

}  // namespace termos::lab
