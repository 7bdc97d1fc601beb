#include "recording/topology_state.h"

#include <algorithm>

#include "core/arena.h"

namespace termos {

void TopologyState::apply(std::span<const Event> events) {
  Time time = kBeforeAll;
  for (const Event& event : events) {
    if (std::exchange(time, event.time) != event.time && !newcomers_.empty()) admitNewcomers();
    if (changesTopology(event.kind)) {
      change(event);
    } else if (event.kind != EventKind::Tick && node(event.node).presence == Presence::Never) {
      newcomers_.push_back(event.node);
    }
  }
  admitNewcomers();
}

void TopologyState::admitNewcomers() {
  for (const NodeId id : newcomers_) {
    if (node(id).presence == Presence::Never) node(id).presence = Presence::Present;
  }
  newcomers_.clear();
}

void TopologyState::change(const Event& event) {
  const Pair pair = std::minmax(event.node, event.peer);
  if (event.kind == EventKind::Unlink) {
    links_.erase(pair);
    return;
  }
  Node& changed = node(event.node);
  if (event.kind == EventKind::Leave) {
    if (changed.presence == Presence::Present) changed = {Presence::Left, changed.life + 1};
    return;
  }
  changed.presence = Presence::Present;
  if (event.kind == EventKind::Link) {
    node(event.peer).presence = Presence::Present;
    links_[pair] = {event.name, lives(pair)};
    return;
  }
  if (event.kind == EventKind::Position) changed.position = event.position;
  for (const Field& attribute : event.fields) merge(changed, attribute);
}

void TopologyState::merge(Node& node, const Field& attribute) {
  const auto known = std::ranges::find(node.attributes, attribute.name, &std::pair<NameId, OwnedValue>::first);
  if (known == node.attributes.end()) {
    node.attributes.emplace_back(attribute.name, attribute.value);
  } else if (attribute.value.kind() != Value::Kind::Text || *known->second != attribute.value) {
    known->second = OwnedValue(attribute.value);
  }
}

Batch TopologyState::snapshot(Time time) {
  const auto arena = std::make_shared<Arena>();
  Batch batch{.promise = time, .storage = {arena}};
  for (std::size_t index = 0; index < nodes_.size(); ++index) {
    const Node& known = nodes_[index];
    if (known.presence == Presence::Never) continue;
    const auto id = static_cast<NodeId>(index);
    const std::span<Field> fields = arena->allocate<Field>(known.attributes.size());
    std::ranges::transform(known.attributes, fields.begin(), [&](const auto& attribute) {
      return Field{attribute.first, attribute.second->copyTo(*arena)};
    });
    Event event{
        .time = time, .kind = known.position ? EventKind::Position : EventKind::Node, .node = id, .fields = fields};
    if (known.position) event.position = *known.position;
    batch.events.push_back(event);
    if (known.presence == Presence::Left) batch.events.push_back({.time = time, .kind = EventKind::Leave, .node = id});
  }
  absl::erase_if(links_, [&](const auto& link) { return link.second.lives != lives(link.first); });
  const std::ptrdiff_t firstLink = std::ssize(batch.events);
  for (const auto& [pair, link] : links_) {
    batch.events.push_back(
        {.time = time, .kind = EventKind::Link, .node = pair.first, .peer = pair.second, .name = link.label});
  }
  std::ranges::sort(batch.events.begin() + firstLink, batch.events.end(), {},
                    [](const Event& link) { return Pair(link.node, link.peer); });
  return batch;
}

}  // namespace termos
