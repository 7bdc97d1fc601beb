#include "state/proximity.h"

#include <algorithm>

namespace termos {

Proximity::Proximity(std::vector<LabelledRange> ranges) : ranges_(std::move(ranges)), grid_(ranges_.back().metres) {
  for (const LabelledRange& range : std::span(ranges_).first(ranges_.size() - 1)) {
    shorterSquares_.push_back(range.metres * range.metres);
  }
}

void Proximity::update(const Nodes& nodes, Links& links) {
  labels_.resize(nodes.count(), NameId::None);
  for (const Node node : nodes.changed()) {
    if (!nodes.moved(node)) continue;
    if (nodes.hasPosition(node)) {
      grid_.place(node, nodes.position(node));
    } else {
      grid_.remove(node);
      links.dropAllOf(node);
    }
  }
  for (const Node node : nodes.changed()) {
    if (nodes.moved(node) && nodes.hasPosition(node)) relink(node, nodes, links);
  }
}

/// For a distance within the longest range.
inline NameId Proximity::labelAt(double squaredDistance) const {
  const LabelledRange* range = ranges_.data();
  for (const double shorter : shorterSquares_) range += squaredDistance > shorter ? 1 : 0;
  return range->label;
}

// A pair is measured alike from both ends. So where both moved, each mends only its own list, which is at hand.
void Proximity::relink(Node node, const Nodes& nodes, Links& links) {
  links.anticipate(node);
  const std::span<const Grid::Near> near = grid_.near(node);
  NameId* labels = labels_.data();
  for (const auto& [peer, squaredDistance] : near) labels[indexOf(peer)] = labelAt(squaredDistance);
  labels[indexOf(node)] = NameId::None;

  const auto announce = [&](Node peer, NameId before, NameId now) {
    if (!nodes.moved(peer)) links.setEnd(peer, node, now);
    if (!nodes.moved(peer) || node < peer) links.noteChange({node, peer, before, now});
  };
  std::size_t kept = 1;
  for (Adjacent& link : links.endsOf(node)) {
    const NameId label = std::exchange(labels[indexOf(link.peer)], NameId::None);
    kept += label != NameId::None ? 1 : 0;
    if (label != link.now) announce(link.peer, link.before, link.now = label);
  }
  if (kept == near.size()) return;

  gained_.resize(near.size());
  std::size_t count = 0;
  for (const Grid::Near& other : near) {
    gained_[count] = other.node;
    count += labels[indexOf(other.node)] != NameId::None ? 1 : 0;
  }
  const std::span<Node> gained(gained_.data(), count);
  std::ranges::sort(gained);
  links.addEnds(node, gained, labels_);
  for (const Node peer : gained) announce(peer, NameId::None, std::exchange(labels[indexOf(peer)], NameId::None));
}

}  // namespace termos
