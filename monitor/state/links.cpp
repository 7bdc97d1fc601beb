// Each link is listed at both its ends. A short list is sorted by peer, and searched by halving. To insert or erase
// there takes as long as the list is, so a list that grows long gives up its order for a hash table of places. A new
// link then goes at the end, and the last one fills the place of one that is gone. A list that has shrunk well below
// the limit is sorted again.
//
// Links that are set one by one are also committed one by one. When many nodes move, many links of each list change at
// once, and one pass over each changed list is quicker.

#include "state/links.h"

#include <algorithm>

namespace termos {
namespace {

constexpr std::uint32_t kUnchanged = UINT32_MAX;
constexpr std::size_t kHubDegree = 256;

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

void commitAll(std::vector<Adjacent>& ends, Time time) {
  auto kept = ends.begin();
  for (const Adjacent& link : ends) {
    const std::ptrdiff_t stays = link.now != NameId::None ? 1 : 0;
    commitTo(*kept, link, time);
    kept += stays;
  }
  ends.erase(kept, ends.end());
}

}  // namespace

std::size_t Links::placeInHub(const List& hub, Node peer) {
  const auto entry = hub.hubPlaces->find(peer);
  return entry == hub.hubPlaces->end() ? hub.ends.size() : entry->second;
}

[[gnu::noinline]] Adjacent& Links::findOrAddInHub(List& hub, Node peer) {
  if (!hub.hubPlaces) {
    hub.hubPlaces = std::make_unique<absl::flat_hash_map<Node, std::size_t>>();
    for (const Adjacent& link : hub.ends) hub.hubPlaces->emplace(link.peer, hub.hubPlaces->size());
  }
  const auto [entry, isNew] = hub.hubPlaces->try_emplace(peer, hub.ends.size());
  if (isNew) hub.ends.push_back({.peer = peer});
  return hub.ends[entry->second];
}

[[gnu::noinline]] void Links::commitInHub(List& hub, Node peer, Time time) {
  const std::size_t place = placeInHub(hub, peer);
  Adjacent& link = hub.ends[place];
  if (link.now != NameId::None) return commitTo(link, link, time);
  link = hub.ends.back();
  (*hub.hubPlaces)[link.peer] = place;
  hub.hubPlaces->erase(peer);
  hub.ends.pop_back();
  if (2 * hub.ends.size() >= kHubDegree) return;
  hub.hubPlaces.reset();
  std::ranges::sort(hub.ends, {}, &Adjacent::peer);
}

Adjacent& Links::findOrAdd(Node a, Node b) {
  List& list = lists_[indexOf(a)];
  if (list.hubPlaces || (list.ends.size() >= kHubDegree && !inBulk_)) return findOrAddInHub(list, b);
  const auto place = list.ends.begin() + static_cast<std::ptrdiff_t>(placeInSorted(list.ends, b));
  return place != list.ends.end() && place->peer == b ? *place : *list.ends.insert(place, {.peer = b});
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
  recount(a, b, forward.now, label);
  changes_[forward.change].now = forward.now = backward.now = label;
}

void Links::dropAllOf(Node node) {
  for (const Adjacent& link : of(node)) set(node, link.peer, NameId::None);
}

// Merges from the back, so that each entry moves once.
void Links::addEnds(Node node, std::span<const Node> peers, std::span<const NameId> labels) {
  std::vector<Adjacent>& list = lists_[indexOf(node)].ends;
  std::size_t old = list.size();
  list.resize(old + peers.size());
  for (std::size_t left = peers.size(); left > 0; --left) {
    const Node peer = peers[left - 1];
    for (; old > 0 && list[old - 1].peer > peer; --old) list[old - 1 + left] = list[old - 1];
    list[old + left - 1] = {.peer = peer, .now = labels[indexOf(peer)]};
  }
}

void Links::commitEnd(Node a, Node b, Time time) {
  List& list = lists_[indexOf(a)];
  if (list.hubPlaces) return commitInHub(list, b, time);
  const auto link = list.ends.begin() + static_cast<std::ptrdiff_t>(placeInSorted(list.ends, b));
  if (link->now == NameId::None) {
    list.ends.erase(link);
  } else {
    commitTo(*link, *link, time);
  }
}

void Links::commitWholeLists(Time time) {
  const auto note = [&](List& list) {
    if (!std::exchange(list.changed, true)) changedLists_.push_back(&list);
  };
  for (const LinkChange& change : changes_) {
    note(lists_[indexOf(change.a)]);
    note(lists_[indexOf(change.b)]);
  }
  for (List* list : changedLists_) {
    commitAll(list->ends, time);
    list->changed = false;
  }
  changedLists_.clear();
}

void Links::commit(Time time, const Nodes& nodes) {
  constexpr std::size_t kFewChanges = 32;
  if (inBulk_ && changes_.size() > kFewChanges) {
    commitWholeLists(time);
  } else {
    for (const LinkChange& change : changes_) {
      commitEnd(change.a, change.b, time);
      commitEnd(change.b, change.a, time);
    }
  }
  if (grace_) rememberNewLosses(time);
  changes_.clear();
  for (const Node node : nodes.departed()) lists_[indexOf(node)].ends.shrink_to_fit();
  if (grace_) forgetLosses(time, nodes);
}

void Links::rememberNewLosses(Time time) {
  for (const LinkChange& change : changes_) {
    if (change.now == NameId::None && change.before != NameId::None) losses_[pairKey(change.a, change.b)] = time;
  }
}

Time Links::lostAt(Node a, Node b) const {
  const auto loss = losses_.find(pairKey(a, b));
  return loss == losses_.end() ? kBeforeAll : loss->second;
}

// A node's return dates all its pairs anew, so what was lost before it left no longer matters.
void Links::forgetLosses(Time time, const Nodes& nodes) {
  constexpr std::size_t kWorthAPass = 4096;
  leftAt_.resize(nodes.count(), kBeforeAll);
  for (const Node node : nodes.departed()) {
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
