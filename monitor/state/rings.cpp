#include "state/rings.h"

#include <algorithm>

namespace termos {

Rings::Rings(const std::vector<RangedLinks>& clients) {
  for (const RangedLinks& client : clients) {
    std::ranges::transform(client.reaches, std::back_inserter(ends_), &SquaredRange::square);
  }
  std::ranges::sort(ends_);
  ends_.erase(std::ranges::unique(ends_).begin(), ends_.end());

  clientsAt_.resize(ends_.size());
  for (const auto& [links, reaches] : clients) {
    Client client{links, std::vector(ends_.size() + 1, NameId::None)};
    for (std::size_t ring = 0; ring < ends_.size(); ++ring) {
      const auto reach = std::ranges::lower_bound(reaches, ends_[ring], {}, &SquaredRange::square);
      if (reach == reaches.end()) break;
      client.labels[ring] = reach->label;
      if (reach->square == ends_[ring]) clientsAt_[ring].push_back(clients_.size());
    }
    clients_.push_back(std::move(client));
  }
}

inline std::size_t Rings::ringAt(double squaredDistance) const {
  std::size_t ring = ends_.size();
  for (const double end : ends_) ring -= squaredDistance <= end ? 1 : 0;
  return ring;
}

void Rings::move(Node a, Node b, double before, double now, bool again) {
  const std::size_t from = ringAt(before);
  const std::size_t to = ringAt(now);
  const std::size_t outer = std::max(from, to);
  for (std::size_t crossed = std::min(from, to); crossed < outer; ++crossed) {
    for (const std::size_t number : clientsAt_[crossed]) {
      const auto& [links, labels] = clients_[number];
      if (labels[crossed + 1] != labels[outer]) continue;  // The pair crosses a longer range of this client too.
      labels[from] == NameId::None && !again ? links->add(a, b, labels[to]) : links->set(a, b, labels[to]);
    }
  }
}

}  // namespace termos
