// Churn keeps the number of links near a target, which the mean degree gives. Each change adds or removes one link, and
// leans towards the target. A network that must stay connected begins as a random tree with further links, and never
// loses a link that is the only way between its ends.

#include "lab/schedule/churn.h"

#include <algorithm>
#include <set>

#include "lab/schedule/dice.h"

namespace termos::lab {
namespace {

constexpr Duration kMillisecond = kSecond / 1000;

/// Whole milliseconds keep a schedule easy to read.
Duration inMilliseconds(double nanoseconds) {
  return std::max<Duration>(1, std::llround(nanoseconds / kMillisecond)) * kMillisecond;
}

class RandomGraph {
 public:
  using Link = std::pair<std::size_t, std::size_t>;

  RandomGraph(std::size_t nodes, Dice& dice) : neighbours_(nodes), dice_(dice) {}

  const std::vector<Link>& links() const { return links_; }
  std::size_t mostLinks() const { return neighbours_.size() * (neighbours_.size() - 1) / 2; }

  void add(Link link) {
    if (!neighbours_[link.first].insert(link.second).second) return;
    neighbours_[link.second].insert(link.first);
    links_.emplace_back(std::minmax(link.first, link.second));
  }

  std::optional<Link> addAny() {
    const std::size_t before = links_.size();
    if (before == mostLinks()) return std::nullopt;
    while (links_.size() == before) {
      const Link link{dice_.below(neighbours_.size()), dice_.below(neighbours_.size())};
      if (link.first != link.second) add(link);
    }
    return links_.back();
  }

  std::optional<Link> removeAny(bool staysConnected) {
    for (std::vector<Link> untried = links_; !untried.empty(); untried.pop_back()) {
      std::swap(untried[dice_.below(untried.size())], untried.back());
      const Link link = untried.back();
      if (staysConnected && !hasDetour(link)) continue;
      neighbours_[link.first].erase(link.second);
      neighbours_[link.second].erase(link.first);
      std::erase(links_, link);
      return link;
    }
    return std::nullopt;
  }

 private:
  bool hasDetour(Link link) const {
    std::set<std::size_t> seen = {link.first};
    for (std::vector<std::size_t> open = {link.first}; !open.empty();) {
      const std::size_t node = open.back();
      open.pop_back();
      for (const std::size_t next : neighbours_[node]) {
        if (Link(node, next) != link && seen.insert(next).second) open.push_back(next);
      }
    }
    return seen.contains(link.second);
  }

  std::vector<std::set<std::size_t>> neighbours_;
  std::vector<Link> links_;
  Dice& dice_;
};

/// The nodes and links that there are at one moment of a schedule.
class Scene {
 public:
  void apply(const Change& change) {
    const Pair link = std::minmax(change.node, change.peer);
    if (change.kind == EventKind::Link) links_.insert(link);
    if (change.kind == EventKind::Unlink) links_.erase(link);
    if (change.kind == EventKind::Node) nodes_.insert(change.node);
    if (change.kind != EventKind::Leave) return;
    nodes_.erase(change.node);
    std::erase_if(links_, [&](const Pair& ends) { return ends.first == change.node || ends.second == change.node; });
  }

  /// A node, or both ends of a link in either order.
  std::optional<Pair> pick(bool link, Dice& dice) const {
    if (link ? links_.empty() : nodes_.empty()) return std::nullopt;
    if (!link) return Pair(*std::next(nodes_.begin(), static_cast<long>(dice.below(nodes_.size()))), "");
    const Pair& ends = *std::next(links_.begin(), static_cast<long>(dice.below(links_.size())));
    return dice.below(2) == 0 ? ends : Pair(ends.second, ends.first);
  }

 private:
  std::set<std::string> nodes_;
  std::set<Pair> links_;
};

void addRandomFields(Change& change, Fault::Kind kind, const Churn& churn, Dice& dice) {
  const auto seconds = [](Duration length) { return Value::real(static_cast<double>(length) / kSecond); };
  if (kind == Fault::Kind::Drop) {
    if (!churn.messages.empty()) change.fields.emplace("message", Value::text(dice.oneOf(churn.messages)));
    change.fields.emplace("nth", Value::integer(1 + static_cast<std::int64_t>(dice.below(3))));
  } else if (kind != Fault::Kind::Restart) {
    change.fields.emplace("for", seconds(inMilliseconds(dice.share() * static_cast<double>(churn.faultTime))));
  }
  if (kind == Fault::Kind::Impair) {
    change.fields.emplace("loss", Value::real(static_cast<double>(1 + dice.below(9)) / 10));
    change.fields.emplace("seed", Value::integer(static_cast<std::int64_t>(dice.below(1'000'000))));
  }
}

}  // namespace

std::vector<Change> churnLinks(const Churn& churn, const Words& nodes, const std::optional<std::vector<Pair>>& first,
                               std::uint64_t seed) {
  Dice dice({seed, 1});
  RandomGraph graph(nodes.size(), dice);
  std::vector<Change> changes;
  const auto note = [&](Time time, EventKind kind, RandomGraph::Link link) {
    changes.push_back({time, kind, nodes[link.first], nodes[link.second]});
  };
  const auto wanted = static_cast<std::size_t>(std::llround(churn.degree * static_cast<double>(nodes.size()) / 2));
  const std::size_t target = std::min(wanted, graph.mostLinks());
  if (first) {
    const auto place = [&](const std::string& id) {
      return static_cast<std::size_t>(std::ranges::find(nodes, id) - nodes.begin());
    };
    for (const auto& [node, peer] : *first) graph.add({place(node), place(peer)});
  } else {
    for (std::size_t node = 1; churn.connected && node < nodes.size(); ++node) graph.add({dice.below(node), node});
    while (graph.links().size() < target) graph.addAny();
    for (const RandomGraph::Link& link : graph.links()) note(0, EventKind::Link, link);
  }

  Time time = churn.start;
  for (std::size_t made = 0; made < churn.changes; ++made) {
    const std::size_t count = graph.links().size();
    const bool adds = dice.share() < (count < target ? 0.75 : count > target ? 0.25 : 0.5);
    std::optional<RandomGraph::Link> link = adds ? graph.addAny() : graph.removeAny(churn.connected);
    if (!link) link = adds ? graph.removeAny(churn.connected) : graph.addAny();
    if (!link) break;
    note(time, graph.links().size() > count ? EventKind::Link : EventKind::Unlink, *link);
    time += inMilliseconds(dice.exponential(static_cast<double>(churn.interval)));
  }
  return changes;
}

std::vector<Change> churnFaults(const Churn& churn, const std::vector<Change>& changes, std::uint64_t seed) {
  Dice dice({seed, 2});
  const Time last = changes.empty() ? 0 : changes.back().time;
  const Duration span = last > churn.start ? last - churn.start : churn.interval * static_cast<Duration>(churn.faults);
  std::vector<Time> times(churn.faults);
  for (Time& time : times) time = churn.start + inMilliseconds(dice.share() * static_cast<double>(span));
  std::ranges::sort(times);

  std::vector<Change> faults;
  Scene scene;
  auto next = changes.begin();
  for (const Time time : times) {
    for (; next != changes.end() && next->time <= time; ++next) scene.apply(*next);
    const Fault::Kind kind = dice.oneOf(churn.kinds);
    const std::optional<Pair> victim = scene.pick(kind == Fault::Kind::OneWay || kind == Fault::Kind::Impair, dice);
    if (victim)
      addRandomFields(faults.emplace_back(plainFault(time, kind, victim->first, victim->second)), kind, churn, dice);
  }
  return faults;
}

}  // namespace termos::lab
