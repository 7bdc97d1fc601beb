#include "range_links.h"

#include <algorithm>
#include <iterator>

namespace termos {

std::vector<RangeLinks::Pair> RangeLinks::pairsInRange(TapContext& context, std::uint32_t nodeCount) const {
  struct Placed {
    client::Position at;
    End end;
  };
  std::vector<Placed> placed;
  for (std::uint32_t node = 0; node < nodeCount; ++node) {
    const NodeDirectory::Entry& entry = context.nodes[node];
    if (entry.position && !entry.hidden) placed.push_back({*entry.position, {node, entry.life}});
  }
  std::sort(placed.begin(), placed.end(), [](const Placed& a, const Placed& b) { return a.at.x < b.at.x; });

  std::vector<Pair> pairs;
  for (auto a = placed.begin(); a != placed.end(); ++a) {
    for (auto b = a + 1; b != placed.end() && b->at.x - a->at.x <= range_; ++b) {
      const client::Position apart{b->at.x - a->at.x, b->at.y - a->at.y, b->at.z - a->at.z};
      if (apart.x * apart.x + apart.y * apart.y + apart.z * apart.z <= range_ * range_)
        pairs.emplace_back(std::minmax(a->end, b->end));
    }
  }
  std::sort(pairs.begin(), pairs.end());
  return pairs;
}

void RangeLinks::sample(TapContext& context, std::uint32_t nodeCount) {
  std::vector<Pair> pairs = pairsInRange(context, nodeCount);
  const auto onlyIn = [](const std::vector<Pair>& these, const std::vector<Pair>& those) {
    std::vector<Pair> rest;
    std::set_difference(these.begin(), these.end(), those.begin(), those.end(), std::back_inserter(rest));
    return rest;
  };
  NodeDirectory& nodes = context.nodes;
  for (const auto& [a, b] : onlyIn(published_, pairs))
    context.client.unlink(simulatorTime(), nodes.id(a.first), nodes.id(b.first));
  for (const auto& [a, b] : onlyIn(pairs, published_))
    context.client.link(simulatorTime(), nodes.id(a.first), nodes.id(b.first));
  published_ = std::move(pairs);
}

}  // namespace termos
