// The ranges of all clients together cut the space around a node into rings. One set of links, the measured one, says
// in which ring each pair lies. When a node has moved, its list of measured links is compared with the nodes that are
// near it now. Most pairs stay in their ring, and cost nothing more. One that does not has crossed the ends of some
// ranges, and only the clients that own those are told. So a further client costs only as much as its links change.
//
// Usually one client has all the ranges. Then its links are the measured ones, and nothing is kept twice.

#include "state/rings.h"

#include <algorithm>

namespace termos {
namespace {

/// The clients' ranges, shortest first and each length once, with a ring's number as its label.
std::vector<SquaredRange> ringsOf(std::span<const RangedLinks> clients) {
  std::vector<SquaredRange> rings;
  for (const RangedLinks& client : clients) std::ranges::copy(client.reaches, std::back_inserter(rings));
  std::ranges::sort(rings, {}, &SquaredRange::square);
  rings.erase(std::ranges::unique(rings, {}, &SquaredRange::square).begin(), rings.end());
  for (std::size_t ring = 0; ring < rings.size(); ++ring) rings[ring].label = static_cast<NameId>(ring);
  return rings;
}

}  // namespace

Rings::Rings(std::vector<RangedLinks> clients) : rings_(ringsOf(clients)), followersAt_(rings_.size()) {
  const auto complete = std::ranges::find_if(clients, [&](const RangedLinks& client) {
    return std::ranges::equal(client.reaches, rings_, {}, &SquaredRange::square, &SquaredRange::square);
  });
  if (complete != clients.end()) {
    measured_ = complete->links;
    rings_ = complete->reaches;
    clients.erase(complete);
  }
  measured_->changeInBulk();
  ringOf_.resize(indexOf(std::ranges::max(rings_, {}, &SquaredRange::label).label) + 1);
  for (std::size_t ring = 0; ring < rings_.size(); ++ring) ringOf_[indexOf(rings_[ring].label)] = ring;
  for (const RangedLinks& client : clients) follow(client);
}

void Rings::follow(const RangedLinks& client) {
  Follower follower{client.links, std::vector(rings_.size() + 1, NameId::None)};
  for (std::size_t ring = 0; ring < rings_.size(); ++ring) {
    const auto reach = std::ranges::lower_bound(client.reaches, rings_[ring].square, {}, &SquaredRange::square);
    if (reach == client.reaches.end()) break;
    follower.labels[ring] = reach->label;
    if (reach->square == rings_[ring].square) followersAt_[ring].push_back(followers_.size());
  }
  followers_.push_back(std::move(follower));
}

void Rings::grow(std::size_t nodeCount) {
  measured_->grow(nodeCount);
  labels_.resize(nodeCount, NameId::None);
}

void Rings::commit(Time time, const Nodes& nodes) {
  if (measured_ == &ownLinks_) ownLinks_.commit(time, nodes);
}

/// For a distance within the outermost ring. A binary search, of which one or two rings need only the last step.
inline NameId Rings::labelAt(double squaredDistance) const {
  const SquaredRange* ring = rings_.data();
  const auto beyond = [&](const SquaredRange& reach) -> std::size_t { return squaredDistance > reach.square ? 1 : 0; };
  for (std::size_t left = rings_.size(); left > 2; left -= left / 2) ring += beyond(ring[left / 2 - 1]) * (left / 2);
  return ring[beyond(*ring)].label;
}

// The new labels are written into a table by node. One pass over the node's list then takes out those of its known
// peers, and what is left in the table are new links. A pair is measured alike from both ends, so where both moved,
// each mends only its own list, and the lower-numbered one reports the change.
void Rings::relink(Node node, std::span<const Grid::Near> near, const Nodes& nodes) {
  Links& links = *measured_;
  NameId* labels = labels_.data();
  for (const auto& [peer, squaredDistance] : near) labels[indexOf(peer)] = labelAt(squaredDistance);
  labels[indexOf(node)] = NameId::None;

  const auto announce = [&](Node peer, NameId before, NameId now) {
    if (!nodes.moved(peer)) links.setEnd(peer, node, now);
    if (!nodes.moved(peer) || node < peer) links.noteChange({node, peer, before, now});
  };
  std::size_t kept = 1;  // The node is near itself.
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

void Rings::passOnChanges() {
  if (followers_.empty()) return;
  const auto ringOf = [&](NameId label) { return label == NameId::None ? rings_.size() : ringOf_[indexOf(label)]; };
  for (const LinkChange& change : measured_->changes()) {
    const std::size_t before = ringOf(change.before);
    const std::size_t now = ringOf(change.now);
    for (std::size_t crossed = std::min(before, now); crossed < std::max(before, now); ++crossed) {
      for (const std::size_t number : followersAt_[crossed]) {
        followers_[number].links->set(change.a, change.b, followers_[number].labels[now]);
      }
    }
  }
}

}  // namespace termos
