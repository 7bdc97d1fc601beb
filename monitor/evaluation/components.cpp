#include "evaluation/components.h"

#include <algorithm>

namespace termos {

Components::Components(const Links& links, std::size_t nodeCount) : links_(links) {
  grow(nodeCount);
  for (std::size_t index = 0; index < nodeCount; ++index) {
    for (const Adjacent& link : links.of(static_cast<Node>(index))) {
      if (link.now != NameId::None) join(static_cast<Node>(index), link.peer);
    }
  }
}

void Components::grow(std::size_t nodeCount) {
  marks_.resize(nodeCount);
  while (numbers_.size() < nodeCount) sizes_[numbers_.emplace_back(++lastNumber_)] = 1;
}

std::span<const Node> Components::refresh(std::size_t nodeCount) {
  grow(nodeCount);
  renumbered_.clear();
  const auto isLost = [](const LinkChange& change) {
    return change.before != NameId::None && change.now == NameId::None;
  };
  for (const LinkChange& change : links_.changes()) {
    if (isLost(change)) stillCounted_.emplace(std::minmax(change.a, change.b));
  }
  for (const LinkChange& change : links_.changes()) {
    if (change.now != NameId::None) join(change.a, change.b);
  }
  for (const LinkChange& change : links_.changes()) {
    if (!isLost(change)) continue;
    stillCounted_.erase(std::pair<Node, Node>(std::minmax(change.a, change.b)));
    part(change.a, change.b);
  }
  return renumbered_;
}

bool Components::counts(Node node, const Adjacent& link) const {
  return link.now != NameId::None || stillCounted_.contains(std::pair<Node, Node>(std::minmax(node, link.peer)));
}

void Components::begin(Spread& spread, Node node) {
  spread.found.assign(1, node);
  spread.next = 0;
  marks_[indexOf(node)] = spread.mark = ++lastMark_;
}

bool Components::step(Spread& spread, const Spread& other) {
  const Node node = spread.found[spread.next++];
  for (const Adjacent& link : links_.of(node)) {
    std::uint64_t& mark = marks_[indexOf(link.peer)];
    if (mark == spread.mark || !together(node, link.peer) || !counts(node, link)) continue;
    if (mark == other.mark) return true;
    mark = spread.mark;
    spread.found.push_back(link.peer);
  }
  return false;
}

void Components::join(Node a, Node b) {
  if (together(a, b)) return;
  if (sizes_[numbers_[indexOf(a)]] > sizes_[numbers_[indexOf(b)]]) std::swap(a, b);
  Spread& smaller = spreads_[0];
  begin(smaller, a);
  while (smaller.next < smaller.found.size()) step(smaller, smaller);
  renumber(smaller.found, numbers_[indexOf(b)]);
}

void Components::part(Node a, Node b) {
  begin(spreads_[0], a);
  begin(spreads_[1], b);
  for (std::size_t side = 0;; side = 1 - side) {
    Spread& spread = spreads_[side];
    if (step(spread, spreads_[1 - side])) return;
    if (spread.next == spread.found.size()) return renumber(spread.found, ++lastNumber_);
  }
}

void Components::renumber(std::span<const Node> nodes, Number number) {
  const Number old = numbers_[indexOf(nodes.front())];
  if ((sizes_[old] -= nodes.size()) == 0) sizes_.erase(old);
  sizes_[number] += nodes.size();
  for (const Node node : nodes) numbers_[indexOf(node)] = number;
  renumbered_.insert(renumbered_.end(), nodes.begin(), nodes.end());
}

}  // namespace termos
