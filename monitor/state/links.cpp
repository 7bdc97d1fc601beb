// Each link is listed at both its ends, in no order, and has one record that says where. A new link goes at the end of
// a list, and the last one fills the place of one that is gone, so a change moves almost nothing. A short list is
// searched from end to end. One that grows long, a hub's, gets a hash table of places until it has shrunk again.

#include "state/links.h"

#include <algorithm>

namespace termos {
namespace {

constexpr std::uint32_t kUnchanged = UINT32_MAX;
constexpr std::size_t kHubDegree = 128;

std::uint64_t pairKey(Node a, Node b) { return indexOf(std::min(a, b)) << 32 | indexOf(std::max(a, b)); }

}  // namespace

const Adjacent* Links::findInHub(const List& hub, Node peer) {
  const auto entry = hub.hubPlaces->find(peer);
  return entry == hub.hubPlaces->end() ? nullptr : &hub.ends[entry->second];
}

/// Adds the ends that the table lacks, which are the last ones.
[[gnu::noinline]] void Links::listInHub(List& hub) {
  if (!hub.hubPlaces) hub.hubPlaces = std::make_unique<absl::flat_hash_map<Node, std::uint32_t>>();
  for (std::size_t place = hub.hubPlaces->size(); place < hub.ends.size(); ++place) {
    hub.hubPlaces->emplace(hub.ends[place].peer, static_cast<std::uint32_t>(place));
  }
}

[[gnu::noinline]] void Links::unlistInHub(List& hub, Node gone, std::uint32_t place) {
  if (2 * hub.ends.size() < kHubDegree) return hub.hubPlaces.reset();
  hub.hubPlaces->erase(gone);
  if (place < hub.ends.size()) (*hub.hubPlaces)[hub.ends[place].peer] = place;
}

inline void Links::addEnd(Node node, Node peer, std::uint32_t number) {
  List& list = lists_[indexOf(node)];
  pairs_[number].placeAt(node, peer) = static_cast<std::uint32_t>(list.ends.size());
  Adjacent& link = list.ends.emplace_back();
  link.peer = peer;
  link.pair = number;
  if (list.hubPlaces || list.ends.size() >= kHubDegree) listInHub(list);
}

inline void Links::removeEnd(Node node, std::uint32_t place) {
  List& list = lists_[indexOf(node)];
  const Node gone = list.ends[place].peer;
  const Adjacent last = list.ends[place] = list.ends.back();
  pairs_[last.pair].placeAt(node, last.peer) = place;
  list.ends.pop_back();
  if (list.hubPlaces) unlistInHub(list, gone, place);
}

inline std::uint32_t Links::addPair(Node a, Node b) {
  if (sparePairs_.empty()) {
    sparePairs_.push_back(static_cast<std::uint32_t>(pairs_.size()));
    pairs_.emplace_back();
  }
  const std::uint32_t number = sparePairs_.back();
  sparePairs_.pop_back();
  addEnd(a, b, number);
  addEnd(b, a, number);
  return number;
}

inline void Links::relabel(Node a, Node b, std::uint32_t number, NameId label) {
  Pair& pair = pairs_[number];
  Adjacent& forward = endAt(a, b, pair);
  if (pair.change == kUnchanged) {
    pair.change = static_cast<std::uint32_t>(changes_.size());
    changes_.emplace_back() = {a, b, forward.before, label};
    changedPairs_.push_back(number);
  }
  const std::uint32_t gain = (label != NameId::None ? 1U : 0U) - (forward.now != NameId::None ? 1U : 0U);
  lists_[indexOf(a)].degree += gain;
  lists_[indexOf(b)].degree += gain;
  changes_[pair.change].now = forward.now = endAt(b, a, pair).now = label;
}

void Links::set(Node a, Node b, NameId label) {
  const Adjacent* known = find(a, b);
  if (label == (known != nullptr ? known->now : NameId::None)) return;
  relabel(a, b, known != nullptr ? known->pair : addPair(a, b), label);
}

void Links::add(Node a, Node b, NameId label) { relabel(a, b, addPair(a, b), label); }

void Links::dropAllOf(Node node) {
  for (const Adjacent& link : of(node)) set(node, link.peer, NameId::None);
}

inline void Links::commitChange(const LinkChange& change, std::uint32_t number, Time time) {
  const auto [a, b, before, now] = change;
  Pair& pair = pairs_[number];
  pair.change = kUnchanged;
  if (now == NameId::None) {
    removeEnd(a, pair.placeAt(a, b));
    removeEnd(b, pair.placeAt(b, a));
    sparePairs_.push_back(number);
    return;
  }
  endAt(a, b, pair).before = endAt(b, a, pair).before = now;
  if (before == NameId::None) pair.dates.linkedSince = time;
  if (before != now) pair.dates.labelSince = time;
}

void Links::commit(Time time, const Nodes& nodes) {
  for (std::size_t i = 0; i < changes_.size(); ++i) commitChange(changes_[i], changedPairs_[i], time);
  if (grace_) rememberNewLosses(time);
  changes_.clear();
  changedPairs_.clear();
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
