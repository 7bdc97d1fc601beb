#include "way.h"

#include <algorithm>

namespace termos::sumo {

void Way::placeOn(Lane& lane) {
  stretches_.assign(1, {&lane, 0});
  here_ = 0;
  oncoming_ = false;
}

std::vector<Lane*> Way::driveTo(const std::string& edge, double reach, RoadMap& map) {
  std::size_t found = here_;
  while (found < stretches_.size() && stretches_[found].lane->edge != edge) ++found;
  if (found == stretches_.size() || stretches_[found].start > reach) {  // it has a new route, or has ended a stop
    stretches_.resize(here_ + 1);
    if (!search(edge, reach, map)) return {};
    found = stretches_.size() - 1;
  }
  std::vector<Lane*> lanes;
  for (std::size_t i = here_; i <= found; ++i) lanes.push_back(stretches_[i].lane);
  const double shift = stretches_[found].start;
  for (Stretch& stretch : stretches_) stretch.start -= shift;
  here_ = found;
  return lanes;
}

void Way::plan(const std::string& vehicle, double behind, RoadMap& map, Queries& sumo) {
  stretches_.resize(here_ + 1);
  while (here_ > 0 && stretches_[1].start < -behind) {
    stretches_.erase(stretches_.begin());
    --here_;
  }
  appendJunction(map);
  const std::vector<std::string> lanes = sumo.continuation(vehicle, stretches_.back().lane->id);
  if (lanes.empty() && !lane()->inJunction()) {
    placeOn(*lane());
    oncoming_ = true;
  }
  for (std::size_t i = 1; i < lanes.size() && stretches_.back().start < lane()->length + kLookAhead; ++i) {
    const std::vector<Lane::Link>& links = map.links(*stretches_.back().lane);
    const auto link = std::find_if(links.begin(), links.end(), [&](const auto& one) { return one.to->id == lanes[i]; });
    if (link == links.end()) break;
    append(*link->next);
    appendJunction(map);
  }
}

void Way::append(Lane& lane) {
  const Stretch last = stretches_.back();
  stretches_.push_back({&lane, last.start + last.lane->length});
}

/// A junction's lane has one way on.
void Way::appendJunction(RoadMap& map) {
  while (stretches_.back().lane->inJunction()) append(*map.links(*stretches_.back().lane).at(0).next);
}

/// Appends lanes until one is on `edge`, trying each link in turn.
bool Way::search(const std::string& edge, double reach, RoadMap& map) {
  const Stretch last = stretches_.back();
  if (last.start + last.lane->length > reach) return false;
  for (const Lane::Link& link : map.links(*last.lane)) {
    const auto isNext = [&](const Stretch& stretch) { return stretch.lane == link.next; };
    if (std::any_of(stretches_.begin(), stretches_.end(), isNext)) continue;
    append(*link.next);
    if (link.next->edge == edge || search(edge, reach, map)) return true;
    stretches_.pop_back();
  }
  return false;
}

}  // namespace termos::sumo
