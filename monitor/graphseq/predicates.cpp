#include "graphseq/predicates.h"

#include <algorithm>

namespace termos {

Predicate::Predicate(const Atom& atom, std::size_t roleCount, bool anchorMayLeave, const World& world)
    : atom_(atom),
      anchorMayLeave_(anchorMayLeave),
      nodes_(world.nodes),
      watch_(atom.reads, world),
      shortcut_(atom.formula),
      probed_(roleCount, 0) {
  const auto lookup = std::ranges::find(atom.lookups, Lookup::Kind::Near, &Lookup::kind);
  if (lookup != atom.lookups.end()) nearness_ = &*lookup;
}

void Predicate::refresh(Evaluator& evaluator) {
  watch_.refresh();
  const std::span<const ChangeWatch::Reader> readers = watch_.readers();
  affected_.clear();
  for (const Node node : watch_.changedNodes()) {
    if (nearness_ != nullptr) reachAround(node, evaluator);
    if (grid_) place(node);
    if (!std::ranges::binary_search(readers, indexOf(node))) affected_.push_back(node);
  }
  for (const ChangeWatch::Reader reader : readers) affected_.push_back(static_cast<Node>(reader));
}

std::optional<bool> Predicate::evaluate(const Assignment& assignment, Evaluator& evaluator) {
  const std::optional<bool> holds = evaluator.test(atom_.formula, {assignment});
  // One node, the anchor, stands for the assignment: all assignments with it are tried again if a node read changes.
  const auto mayBeInMatch = [&](ChangeWatch::Reader reader) {
    return anchorMayLeave_ || nodes_.isPresent(static_cast<Node>(reader));
  };
  watch_.note(evaluator.cellsRead(), indexOf(assignment.nodes[atom_.role]), mayBeInMatch);
  return !holds && evaluator.roleLacksAttribute() ? false : holds;
}

void Predicate::place(Node node) {
  if (nodes_.hasPosition(node)) {
    grid_->place(node, nodes_.position(node));
  } else {
    grid_->remove(node);
  }
}

void Predicate::reachAround(Node node, Evaluator& evaluator) {
  if (!nodes_.hasPosition(node)) return;
  probed_.nodes[nearness_->probeRole] = node;
  const Value bound = evaluator.evaluate(nearness_->probe, {probed_});
  if (bound.isMissing() && evaluator.roleLacksAttribute()) return;
  // An error is one at any distance, and must be counted.
  const double metres = bound.isNumber() ? bound.asReal() : HUGE_VAL;
  if (metres <= reach_) return;
  // With room to spare, so that a bound that creeps upwards does not call for a new grid each time.
  reach_ = std::max(metres, 1.25 * reach_);
  grid_.reset();
}

std::span<const Grid::Near> Predicate::near(Node node) {
  if (!grid_) {
    // A little more, since the grid compares squares where the predicate takes a root.
    const double reach = reach_ * (1 + 1e-9) + 1e-9;
    grid_.emplace(reach * reach);
    for (std::size_t other = 0; other < nodes_.count(); ++other) place(static_cast<Node>(other));
  }
  if (!nodes_.hasPosition(node)) return {};
  const std::span<const Grid::Near> found = grid_->near(node);
  crowding_ = found.size();
  return found;
}

}  // namespace termos
