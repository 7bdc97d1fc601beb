#include "state/topology.h"

namespace termos {

Links& Topology::linksFor(const std::vector<LabelledRange>& ranges) {
  for (Layer& layer : layers_) {
    if (layer.ranges == ranges) return layer.links;
  }
  Layer& layer = layers_.emplace_back();
  layer.ranges = ranges;
  if (ranges.empty()) {
    declared_ = &layer.links;
  } else {
    layer.proximity.emplace(ranges);
  }
  return layer.links;
}

void Topology::applyOne(const Event& event) {
  if (event.kind == EventKind::Position || event.kind == EventKind::Node) {
    const Node node = nodes_.appear(event.node);
    if (event.kind == EventKind::Position) nodes_.move(node, event.position);
    nodes_.setAttributes(node, event.fields);
    return;
  }
  const bool links = event.kind == EventKind::Link;
  const Node node = links ? nodes_.appear(event.node) : nodes_.find(event.node);
  const Node peer = links ? nodes_.appear(event.peer) : nodes_.find(event.peer);
  if (node == Node::None || !nodes_.isPresent(node)) return;
  if (declared_ != nullptr) declared_->grow(nodes_.count());
  if (event.kind == EventKind::Leave) {
    nodes_.leave(node);
    if (declared_ != nullptr) declared_->dropAllOf(node);
  } else if (declared_ != nullptr && peer != Node::None) {
    declared_->set(node, peer, links ? event.name : NameId::None);
  }
}

void Topology::anticipate(std::span<const Event> coming) const {
  for (const auto& [distance, depth] : {std::pair(8U, 0), std::pair(4U, 1)}) {
    if (distance >= coming.size() || coming[distance].peer == NodeId::None) continue;
    declared_->anticipate(nodes_.find(coming[distance].node), depth);
    declared_->anticipate(nodes_.find(coming[distance].peer), depth);
  }
}

bool Topology::apply(std::span<const Event> instant) {
  constexpr std::size_t kManyNodes = 8192;
  bool strangers = false;
  for (const Event& event : instant) {
    if (changesTopology(event.kind)) {
      if (declared_ != nullptr && nodes_.count() > kManyNodes) anticipate({&event, std::to_address(instant.end())});
      applyOne(event);
    } else if (isStepEvent(event.kind) && nodes_.find(event.node) == Node::None) {
      strangers = true;
    }
  }
  if (strangers) {
    for (const Event& event : instant) {
      if (isStepEvent(event.kind) && nodes_.find(event.node) == Node::None) nodes_.appear(event.node);
    }
  }
  if (nodes_.changed().empty()) return declared_ != nullptr && !declared_->changes().empty();
  for (Layer& layer : layers_) {
    layer.links.grow(nodes_.count());
    if (layer.proximity) layer.proximity->update(nodes_, layer.links);
  }
  return true;
}

void Topology::commit(Time time) {
  for (Layer& layer : layers_) layer.links.commit(time, nodes_);
  nodes_.commit();
}

}  // namespace termos
