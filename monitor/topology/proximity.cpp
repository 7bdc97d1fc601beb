#include "topology/proximity.h"

namespace termos {

void Proximity::update(const Nodes& nodes, Links& links) {
  const auto moved = [&](Node node) { return (nodes.changes(node) & Nodes::kPosition) != 0; };
  seen_.resize(nodes.count());
  for (const Node node : nodes.changed()) {
    if (!moved(node)) continue;
    if (nodes.hasPosition(node)) {
      grid_.place(node, nodes.position(node));
    } else {
      grid_.remove(node);
      links.dropAllOf(node);
    }
  }
  for (const Node node : nodes.changed()) {
    if (moved(node) && nodes.hasPosition(node)) relink(node, nodes, links);
  }
}

NameId Proximity::labelAt(double squaredDistance) const {
  NameId label = NameId::None;
  for (auto range = ranges_.rbegin(); range != ranges_.rend(); ++range) {
    label = squaredDistance <= range->metres * range->metres ? range->label : label;
  }
  return label;
}

void Proximity::relink(Node node, const Nodes& nodes, Links& links) {
  const Position& position = nodes.position(node);
  const auto labelTo = [&](Node peer) { return labelAt(squaredDistance(position, nodes.position(peer))); };
  seen_[indexOf(node)] = ++relinks_;
  for (const Adjacent& link : links.of(node)) {
    seen_[indexOf(link.peer)] = relinks_;
    const NameId label = labelTo(link.peer);
    if (label != link.now) links.set(node, link.peer, label);
  }
  for (const Node peer : grid_.near(node)) {
    if (seen_[indexOf(peer)] != relinks_) links.set(node, peer, labelTo(peer));
  }
}

}  // namespace termos
