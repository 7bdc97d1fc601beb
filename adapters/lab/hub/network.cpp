#include "lab/hub/network.h"

#include <algorithm>

#include "lab/news.h"
#include "lab/schedule/director.h"

namespace termos::lab {

Network::Network(Workshop& workshop, const Schedule& schedule) : workshop_(workshop), numbering_(schedule.nodes) {
  for (const std::string& id : schedule.nodes) node(id);
  for (const Change& change : schedule.changes) {
    if (change.kind == EventKind::Node) cast(node(change.node), change.fields);
  }
}

Node& Network::node(const std::string& id) {
  const Number number = numbering_.of(id);
  const auto [place, isNew] = nodes_.try_emplace(number);
  if (isNew) {
    place->second.id = id;
    place->second.number = number;
    workshop_.roster.enrol(number, id);
  }
  return place->second;
}

void Network::cast(Node& node, const NamedValues& attributes) {
  if (node.recipe) return;
  const Settings& settings = workshop_.settings;
  const auto named = attributes.find(kProgramAttribute);
  const std::string program =
      named != attributes.end() ? formatNodeId(*named->second) : programFor(settings, node.id, castNodes_);
  ++castNodes_;
  node.attributes = node.recipe.emplace(settings, program, node.id, numbering_).program().attributes;
  node.attributes[kProgramAttribute] = OwnedValue(Value::text(program));
  node.attributes["paused"] = OwnedValue(Value::boolean(false));
  node.attributes["address"] = OwnedValue(Value::text(addressOf(node.number, settings.ip).text()));
}

void Network::prepare(const std::vector<Change>& changes) {
  for (const Change& change : changes) {
    if (change.time > 0 || change.kind != EventKind::Node) continue;
    Node& first = node(change.node);
    cast(first, change.fields);
    std::unique_ptr<Machine>& machine = prepared_[first.number];
    if (machine) continue;
    machine = std::make_unique<Machine>(workshop_, first.number, *first.recipe);
    machine->awaitBuilt();
  }
}

void Network::apply(const Change& change) {
  Node& changed = node(change.node);
  if (change.kind == EventKind::Link || change.kind == EventKind::Unlink) {
    Node& peer = node(change.peer);
    for (const auto& [one, other] : {std::pair(&changed, &peer), std::pair(&peer, &changed)}) {
      if (change.kind == EventKind::Link) one->links.insert(other->number);
      if (change.kind == EventKind::Unlink) one->links.erase(other->number);
    }
    return publishLink(changed, peer);
  }
  changed.present = change.kind != EventKind::Leave;
  if (!changed.present) {
    switchAsDue(changed);
    for (const Number peer : std::exchange(changed.links, {})) node(peer).links.erase(changed.number);
    changed.position.reset();
    return;
  }
  cast(changed, change.fields);
  for (const auto& [name, value] : change.fields) changed.attributes[name] = value;
  if (change.kind == EventKind::Position) changed.position = change.position;
  if (changed.machine) publishNode(changed, change.fields, change.kind == EventKind::Position);
  switchAsDue(changed);
}

void Network::setKilled(Node& node, bool killed) {
  node.killed = killed;
  switchAsDue(node);
}

void Network::setPaused(Node& node, bool paused) {
  if (!node.machine || std::exchange(node.paused, paused) == paused) return;
  node.machine->pause(paused);
  publishNode(node, {{"paused", OwnedValue(Value::boolean(paused))}}, false);
}

void Network::setUnheard(Node& node, Node& peer, bool unheard) {
  if (unheard) node.unheardBy.insert(peer.number);
  if (!unheard) node.unheardBy.erase(peer.number);
  publishLink(node, peer);
}

void Network::switchAsDue(Node& node) {
  const bool on = node.present && !node.killed;
  if (on == (node.machine != nullptr)) return;
  node.paused = false;
  if (on) {
    auto prepared = prepared_.extract(node.number);
    node.machine =
        prepared ? std::move(prepared.mapped()) : std::make_unique<Machine>(workshop_, node.number, *node.recipe);
    node.machine->go();
    node.switchedOn = workshop_.timeline.now();
    publishNode(node, node.attributes, node.position.has_value());
  } else {
    takeStock(node);
    node.machine.reset();
  }
  for (const Number peer : node.links) publishLink(node, this->node(peer));
  if (!on) workshop_.timeline.add({.kind = EventKind::Leave, .node = workshop_.roster.node(node.number)});
  parts_.clear();
}

void Network::takeStock(Node& node) {
  node.machine->finishLog();
  node.setupStep = node.machine->setupStep();
  node.timeInSetup = node.setupStep ? node.timeInSetup + workshop_.timeline.now() - node.switchedOn : 0;
}

void Network::finish(Time end) {
  if (introduced().empty()) throw Untrusted("the source of links gave none of the lab's nodes");
  for (auto& [number, each] : nodes_) {
    if (each.machine) takeStock(each);
  }
  // A node that came a moment before the end has had no time for its setup.
  const Duration grace = std::min(static_cast<Duration>(kSecond * std::max(1.0, workshop_.settings.speed)), end / 2);
  for (const auto& [number, each] : nodes_) {
    if (!each.setupStep || each.paused || each.timeInSetup < grace) continue;
    throw Untrusted(
        fmt::format("node {}: the step {} of its setup has not ended, so its daemons and tasks did not start", each.id,
                    *each.setupStep));
  }
}

Words Network::introduced() const {
  Words ids;
  for (const auto& [number, each] : nodes_) {
    if (each.recipe) ids.push_back(each.id);
  }
  return ids;
}

void Network::publishNode(const Node& node, const NamedValues& attributes, bool withPosition) {
  std::vector<NamedValue> fields;
  for (const auto& [name, value] : attributes) fields.emplace_back(name, *value);
  Event event{.kind = withPosition ? EventKind::Position : EventKind::Node,
              .node = workshop_.roster.node(node.number),
              .fields = workshop_.timeline.copy(fields)};
  if (withPosition) event.position = *node.position;
  workshop_.timeline.add(event);
}

void Network::publishLink(Node& node, Node& peer) {
  const bool works = carries(node, peer) && carries(peer, node);
  if (works == node.working.contains(peer.number)) return;
  for (const auto& [one, other] : {std::pair(&node, &peer), std::pair(&peer, &node)}) {
    if (works) one->working.insert(other->number);
    if (!works) one->working.erase(other->number);
  }
  parts_.clear();
  workshop_.timeline.add({.kind = works ? EventKind::Link : EventKind::Unlink,
                          .node = workshop_.roster.node(node.number),
                          .peer = workshop_.roster.node(peer.number),
                          .name = works ? workshop_.timeline.symbols().internName("link") : NameId::None});
}

bool Network::carries(const Node& sender, const Node& receiver) const {
  return sender.machine && receiver.machine && sender.links.contains(receiver.number) &&
         !sender.unheardBy.contains(receiver.number);
}

bool Network::areConnected(Number one, Number other) {
  if (!parts_.contains(one)) {
    parts_[one] = one;
    for (std::vector<Number> open = {one}; !open.empty();) {
      const Node& reached = node(open.back());
      open.pop_back();
      for (const Number next : reached.working) {
        if (parts_.emplace(next, one).second) open.push_back(next);
      }
    }
  }
  return parts_.contains(other) && parts_.at(other) == parts_.at(one);
}

}  // namespace termos::lab
