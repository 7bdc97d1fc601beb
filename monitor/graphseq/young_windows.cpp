#include "graphseq/young_windows.h"

#include <algorithm>

namespace termos {

YoungWindows::YoungWindows(const SequencePlan& sequence, const std::vector<FactTable>& facts)
    : draft_(sequence.roleCount, sequence.parts.binders.size()) {
  draft_.free = 0;
  std::vector<bool> isBound(draft_.values.size());
  for (const Atom* atom : sequence.stages.front().atoms) {
    if (atom->kind != Atom::Kind::Fact || !atom->variable) continue;
    binders_.push_back({*atom->variable, atom->role, &facts[atom->fact]});
    isBound[*atom->variable] = true;
  }
  if (std::find(isBound.begin(), isBound.end(), false) != isBound.end()) binders_.clear();
}

bool YoungWindows::anyValueChanged(std::span<const Node> nodes) const {
  return std::ranges::any_of(binders_,
                             [&](const Binder& binder) { return binder.fact->of(nodes[binder.role]).changed; });
}

bool YoungWindows::take(const Assignment& assignment, Time now) {
  if (!anyValueChanged(assignment.roles())) return false;
  for (const Node node : assignment.roles()) nodes_.push_back(node);
  ++count_;
  opened_ = now;
  return true;
}

void YoungWindows::age(absl::FunctionRef<void(const Assignment&, Time)> lasts) {
  count_ = 0;
  for (std::size_t first = 0; first < nodes_.size(); first += draft_.roleCount) {
    const std::span<const Node> nodes = std::span(nodes_).subspan(first, draft_.roleCount);
    if (anyValueChanged(nodes)) continue;
    std::ranges::copy(nodes, draft_.nodes.begin());
    for (const Binder& binder : binders_) draft_.values[binder.variable] = binder.fact->of(nodes[binder.role]).now;
    lasts(draft_, opened_);
  }
  nodes_.clear();
}

}  // namespace termos
