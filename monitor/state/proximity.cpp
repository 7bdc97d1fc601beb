// A node that has moved asks the grid once for all nodes within the longest range. Clients whose ranges are of about
// one length form a tier, which shares its Rings. Each tier reaches at most half as far as the one before, and takes
// what that one's near nodes leave to it. So however many tiers there are, they add little to the cost of the first,
// and a short range does not make the long one's pairs be kept twice.

#include "state/proximity.h"

#include <algorithm>

namespace termos {
namespace {

double longestSquare(const RangedLinks& client) { return client.reaches.back().square; }

std::deque<Rings> tiersOf(std::vector<RangedLinks> clients) {
  std::ranges::stable_sort(clients, std::greater(), longestSquare);
  std::deque<Rings> tiers;
  for (auto first = clients.begin(); first != clients.end();) {
    const auto last = std::find_if(first, clients.end(), [&](const RangedLinks& client) {
      return 4 * longestSquare(client) < longestSquare(*first);
    });
    tiers.emplace_back(std::vector(first, last));
    first = last;
  }
  return tiers;
}

}  // namespace

Proximity::Proximity(std::vector<RangedLinks> clients)
    : tiers_(tiersOf(std::move(clients))), grid_(tiers_.front().outermostSquare()) {}

void Proximity::update(const Nodes& nodes) {
  for (Rings& tier : tiers_) tier.grow(nodes.count());
  for (const Node node : nodes.changed()) {
    if (!nodes.moved(node)) continue;
    if (nodes.hasPosition(node)) {
      grid_.place(node, nodes.position(node));
    } else {
      grid_.remove(node);
      for (Rings& tier : tiers_) tier.drop(node);
    }
  }
  for (const Node node : nodes.changed()) {
    if (nodes.moved(node) && nodes.hasPosition(node)) relink(node, nodes);
  }
  for (Rings& tier : tiers_) tier.passOnChanges();
}

void Proximity::relink(Node node, const Nodes& nodes) {
  std::span<Grid::Near> near = grid_.near(node);
  for (Rings& tier : tiers_) {
    if (&tier != &tiers_.front()) {
      const double square = tier.outermostSquare();
      const auto tooFar = [square](const Grid::Near& other) { return other.squaredDistance > square; };
      near = {near.begin(), std::ranges::remove_if(near, tooFar).begin()};
    }
    tier.relink(node, near, nodes);
  }
}

void Proximity::commit(Time time, const Nodes& nodes) {
  for (Rings& tier : tiers_) tier.commit(time, nodes);
}

}  // namespace termos
