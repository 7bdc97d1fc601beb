#include "topology/links.h"

#include <algorithm>

namespace termos {
namespace {

constexpr std::uint32_t kUnchanged = UINT32_MAX;

std::uint64_t pairKey(Node a, Node b) { return indexOf(std::min(a, b)) << 32 | indexOf(std::max(a, b)); }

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

void Links::commitEnd(Node a, Node b, Time time) {
  std::vector<Adjacent>& list = adjacent_[indexOf(a)];
  const auto link = list.begin() + static_cast<std::ptrdiff_t>(placeOf(list, b));
  if (link->now == NameId::None) {
    list.erase(link);
    return;
  }
  if (link->before == NameId::None) link->linkedSince = time;
  if (link->before != link->now) link->labelSince = time;
  link->before = link->now;
  link->change = kUnchanged;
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
