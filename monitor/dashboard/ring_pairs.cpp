// A frame has many more pairs than nodes, and a report has many frames, so pairs are packed. Of n nodes, the pair at
// places a < b has the number a * n + b, and the numbers are taken in groups of five. A group with pairs is one of the
// first 32 letters of the Base64 alphabet, whose bits say which. The other 32 letters are digits, highest first, of the
// number of empty groups before it. A pair takes about two letters where they are sparse, and a fifth of one in a
// crowd.

#include "dashboard/ring_pairs.h"

#include <algorithm>

#include "state/state.h"

namespace termos {
namespace {

using PairNumbers = std::vector<std::size_t>;

std::string pack(PairNumbers pairs) {
  constexpr std::string_view kLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::ranges::sort(pairs);
  std::string packed;
  std::size_t nextGroup = 0;
  for (auto pair = pairs.begin(); pair != pairs.end();) {
    const std::size_t group = *pair / 5;
    std::string digits;
    for (std::size_t empty = group - nextGroup; empty > 0; empty /= 32) digits += kLetters[32 + empty % 32];
    unsigned bits = 0;
    for (; pair != pairs.end() && *pair / 5 == group; ++pair) bits |= 1U << *pair % 5;
    packed.append(digits.rbegin(), digits.rend()) += kLetters[bits];
    nextGroup = group + 1;
  }
  return packed;
}

/// Has a State of its own link the nodes, a few at a time, and gives up once there are too many pairs. The nodes'
/// places stand in for their ids, and the rings' numbers for labels. Says whether it found all.
bool measure(const Nodes& nodes, std::span<const Node> shown, std::span<const double> rings,
             std::span<PairNumbers> byRing) {
  constexpr std::size_t kMostPairs = 300'000;
  constexpr std::size_t kNodesAtOnce = 128;
  std::vector<LabelledRange> ranges;
  for (const double metres : rings) ranges.push_back({static_cast<NameId>(ranges.size()), metres});
  State state;
  const Links& links = state.linksFor(ranges);
  std::size_t found = 0;
  for (std::size_t place = 0; place < shown.size();) {
    if (found > kMostPairs) return false;
    std::vector<Event> instant;
    for (; place < shown.size() && instant.size() < kNodesAtOnce; ++place) {
      if (!nodes.hasPosition(shown[place])) continue;
      instant.push_back(
          {.kind = EventKind::Position, .node = static_cast<NodeId>(place), .position = nodes.position(shown[place])});
    }
    state.apply(instant);
    for (const LinkChange& link : links.changes()) {
      const std::size_t a = indexOf(state.nodes().id(link.a));
      const std::size_t b = indexOf(state.nodes().id(link.b));
      byRing[indexOf(link.now)].push_back(std::min(a, b) * shown.size() + std::max(a, b));
    }
    found += links.changes().size();
    state.commit(0);
  }
  return true;
}

/// Splits the nodes at the middle of their longer side, and each half again, as a k-d tree does.
void orderByHalving(const Nodes& nodes, std::span<Node> part) {
  if (part.size() <= 5) return;
  const auto along = [&](double Position::*axis) {
    return [&, axis](Node node) { return nodes.position(node).*axis; };
  };
  const auto extent = [&](double Position::*axis) {
    const auto [least, most] = std::ranges::minmax(part, {}, along(axis));
    return along(axis)(most) - along(axis)(least);
  };
  const auto middle = part.begin() + std::ssize(part) / 2;
  std::ranges::nth_element(part, middle, {},
                           along(extent(&Position::x) > extent(&Position::y) ? &Position::x : &Position::y));
  orderByHalving(nodes, {part.begin(), middle});
  orderByHalving(nodes, {middle, part.end()});
}

}  // namespace

void orderForPacking(const Nodes& nodes, std::span<Node> shown) {
  const auto positioned = std::ranges::stable_partition(shown, [&](Node node) { return !nodes.hasPosition(node); });
  orderByHalving(nodes, {positioned.begin(), positioned.end()});
}

std::vector<RingPairs> findRingPairs(const Nodes& nodes, std::span<const Node> shown, std::span<const double> rings) {
  std::vector<RingPairs> packed(rings.size());
  // If all the rings have too many pairs, a binary search finds how many of the inner ones can be had whole.
  std::size_t whole = 0;
  std::size_t tooMany = rings.size() + 1;
  for (std::size_t count = rings.size(); count > whole; count = (whole + tooMany) / 2) {
    std::vector<PairNumbers> byRing(count);
    const bool all = measure(nodes, shown, rings.first(count), byRing);
    for (std::size_t ring = whole; ring < count; ++ring) packed[ring] = {pack(std::move(byRing[ring])), all};
    (all ? whole : tooMany) = count;
  }
  return packed;
}

}  // namespace termos
