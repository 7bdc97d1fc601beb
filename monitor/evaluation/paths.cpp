#include "evaluation/paths.h"

#include <algorithm>

namespace termos {

void Paths::refresh() {
  changed_.clear();
  changed_.swap(dropped_);
  if (components_) {
    for (const Node node : components_->refresh(nodes_->count())) changed_.push_back(cell::ofComponent(node));
  }
  if (bySource_.empty() || links_->changes().empty()) return;
  // The order of this walk reaches no result: those who read the cells are sorted.
  for (auto entry = bySource_.begin(); entry != bySource_.end();) {
    const auto current = entry++;
    if (refresh(current->first, current->second)) continue;
    changed_.push_back(cell::ofAllHops(current->first));
    bySource_.erase(current);
  }
}

bool Paths::refresh(Node source, Distances& distances) {
  const auto outdates = [&](const LinkChange& change) { return isOutdated(distances, change); };
  if (std::ranges::none_of(links_->changes(), outdates)) return true;
  if (!distances.asked || !nodes_->isPresent(source)) return false;
  Distances now = measure(source);
  for (std::size_t index = 0; index < now.to.size(); ++index) {
    const auto node = static_cast<Node>(index);
    if (now.of(node) != distances.of(node)) changed_.push_back(cell::ofHops(source, node));
  }
  distances = {std::move(now.to), false};
  return true;
}

bool Paths::isOutdated(const Distances& distances, const LinkChange& change) const {
  const bool aIsNearer = distances.of(change.a) < distances.of(change.b);
  const std::uint32_t near = distances.of(aIsNearer ? change.a : change.b);
  const Node far = aIsNearer ? change.b : change.a;
  if (near == distances.of(far)) return false;
  if (change.now != NameId::None) return distances.of(far) - near > 1;
  const auto isAsNear = [&](const Adjacent& link) {
    return link.now != NameId::None && distances.of(link.peer) == near;
  };
  return change.before != NameId::None && std::ranges::none_of(links_->of(far), isAsNear);
}

Paths::Distances Paths::measure(Node source) {
  Distances distances{std::vector(nodes_->count(), kNoPath)};
  distances.to[indexOf(source)] = 0;
  queue_.assign(1, source);
  for (std::size_t next = 0; next < queue_.size(); ++next) {
    const Node node = queue_[next];
    for (const Adjacent& link : links_->of(node)) {
      if (link.now == NameId::None || distances.to[indexOf(link.peer)] != kNoPath) continue;
      distances.to[indexOf(link.peer)] = distances.to[indexOf(node)] + 1;
      queue_.push_back(link.peer);
    }
  }
  return distances;
}

bool Paths::connected(Node a, Node b, std::vector<Cell>& read) {
  if (!components_) components_.emplace(*links_, nodes_->count());
  read.insert(read.end(), {cell::ofComponent(a), cell::ofComponent(b)});
  return components_->together(a, b);
}

std::optional<std::uint32_t> Paths::hops(Node a, Node b, std::vector<Cell>& read) {
  // Either end will do, so take the one that keeps coming, such as a gateway.
  if (!bySource_.contains(b) && (bySource_.contains(a) || std::exchange(lastUnknown_, a) == a)) std::swap(a, b);
  auto entry = bySource_.find(b);
  if (entry == bySource_.end()) {
    constexpr std::size_t kMostDistances = 64'000'000;
    if (bySource_.size() * nodes_->count() > kMostDistances) {
      for (const auto& [source, distances] : bySource_) dropped_.push_back(cell::ofAllHops(source));
      bySource_.clear();
    }
    entry = bySource_.emplace(b, measure(b)).first;
  }
  entry->second.asked = true;
  read.insert(read.end(), {cell::ofHops(b, a), cell::ofAllHops(b)});
  const std::uint32_t hops = entry->second.of(a);
  return hops == kNoPath ? std::nullopt : std::optional(hops);
}

}  // namespace termos
