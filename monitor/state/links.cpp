#include "state/links.h"

#include <algorithm>

namespace termos {
namespace {

constexpr std::uint32_t kUnchanged = UINT32_MAX;

std::uint64_t pairKey(Node a, Node b) { return indexOf(std::min(a, b)) << 32 | indexOf(std::max(a, b)); }

/// As `condition ? one : other`, which compilers turn into a branch that would often be mispredicted.
Time pick(bool condition, Time one, Time other) { return other ^ ((one ^ other) & -static_cast<Time>(condition)); }

void commitTo(Adjacent& place, const Adjacent& link, Time time) {
  place.linkedSince = pick(link.before == NameId::None, time, link.linkedSince);
  place.labelSince = pick(link.before != link.now, time, link.labelSince);
  place.peer = link.peer;
  place.before = place.now = link.now;
  place.change = kUnchanged;
}

}  // namespace

Adjacent& Links::findOrAdd(Node a, Node b) {
  std::vector<Adjacent>& list = adjacent_[indexOf(a)];
  const auto place = list.begin() + static_cast<std::ptrdiff_t>(placeOf(list, b));
  return place != list.end() && place->peer == b ? *place : *list.insert(place, {.peer = b});
}

void Links::set(Node a, Node b, NameId label) {
  if (label == NameId::None && find(a, b) == nullptr) return;
  Adjacent& forward = findOrAdd(a, b);
  if (forward.now == label) return;
  Adjacent& backward = findOrAdd(b, a);
  if (forward.change == kUnchanged) {
    forward.change = backward.change = static_cast<std::uint32_t>(changes_.size());
    changes_.push_back({a, b, forward.before, label});
  }
  changes_[forward.change].now = forward.now = backward.now = label;
}

void Links::dropAllOf(Node node) {
  for (const Adjacent& link : of(node)) set(node, link.peer, NameId::None);
}

void Links::addEnds(Node node, std::span<const Node> peers, std::span<const NameId> labels) {
  std::vector<Adjacent>& list = adjacent_[indexOf(node)];
  std::size_t old = list.size();
  list.resize(old + peers.size());
  for (std::size_t left = peers.size(); left > 0; --left) {
    const Node peer = peers[left - 1];
    for (; old > 0 && list[old - 1].peer > peer; --old) list[old - 1 + left] = list[old - 1];
    list[old + left - 1] = {.peer = peer, .now = labels[indexOf(peer)]};
  }
}

void Links::commitList(Node node, Time time) {
  std::vector<Adjacent>& list = adjacent_[indexOf(node)];
  auto kept = list.begin();
  for (const Adjacent& link : list) {
    const std::ptrdiff_t stays = link.now != NameId::None ? 1 : 0;
    commitTo(*kept, link, time);
    kept += stays;
  }
  list.erase(kept, list.end());
}

inline void Links::commitEnd(Node a, Node b, Time time) {
  if (committedAt_[indexOf(a)] == time) return;
  std::vector<Adjacent>& list = adjacent_[indexOf(a)];
  if (list.size() < kHubDegree) {
    committedAt_[indexOf(a)] = time;
    return uncommitted_.push_back(a);
  }
  const auto link = list.begin() + static_cast<std::ptrdiff_t>(placeOf(list, b));
  if (link->now == NameId::None) {
    list.erase(link);
  } else {
    commitTo(*link, *link, time);
  }
}

void Links::commit(Time time, const Nodes& nodes) {
  for (const LinkChange& change : changes_) {
    commitEnd(change.a, change.b, time);
    commitEnd(change.b, change.a, time);
    if (grace_ && change.now == NameId::None && change.before != NameId::None) {
      losses_[pairKey(change.a, change.b)] = time;
    }
  }
  changes_.clear();
  for (std::size_t i = 0; i < uncommitted_.size(); ++i) {
    if (i + 2 < uncommitted_.size()) anticipate(uncommitted_[i + 2]);
    commitList(uncommitted_[i], time);
  }
  uncommitted_.clear();
  for (const Node node : nodes.changed()) {
    if (!nodes.isPresent(node)) adjacent_[indexOf(node)].shrink_to_fit();
  }
  if (grace_) forgetLosses(time, nodes);
}

Time Links::lostAt(Node a, Node b) const {
  const auto loss = losses_.find(pairKey(a, b));
  return loss == losses_.end() ? kBeforeAll : loss->second;
}

// A node's return dates all its pairs anew, so what was lost before it left no longer matters.
void Links::forgetLosses(Time time, const Nodes& nodes) {
  constexpr std::size_t kWorthAPass = 4096;
  leftAt_.resize(nodes.count(), kBeforeAll);
  for (const Node node : nodes.changed()) {
    if (nodes.isPresent(node)) continue;
    leftAt_[indexOf(node)] = time;
    ++departures_;
  }
  if (departures_ == 0 || losses_.size() < 2 * lossesKept_ + kWorthAPass) return;

  const auto outdates = [&](std::uint64_t node, Time lost) {
    return leftAt_[node] >= lost && static_cast<__int128>(time) - leftAt_[node] > grace_.value_or(0);
  };
  absl::erase_if(losses_, [&](const auto& loss) {
    return outdates(loss.first >> 32, loss.second) || outdates(loss.first & UINT32_MAX, loss.second);
  });
  lossesKept_ = losses_.size();
  departures_ = 0;
}

}  // namespace termos
