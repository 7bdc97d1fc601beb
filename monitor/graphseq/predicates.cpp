#include "graphseq/predicates.h"

#include <algorithm>

namespace termos {

Predicate::Predicate(const Atom& atom, bool anchorMayLeave, const World& world)
    : atom_(atom), anchorMayLeave_(anchorMayLeave), nodes_(world.nodes), watch_(atom.reads, world) {}

void Predicate::refresh() {
  watch_.refresh();
  const std::span<const ChangeWatch::Reader> readers = watch_.readers();
  affected_.clear();
  for (const Node node : watch_.changedNodes()) {
    if (grid_) place(node);
    if (!std::ranges::binary_search(readers, indexOf(node))) affected_.push_back(node);
  }
  for (const ChangeWatch::Reader reader : readers) affected_.push_back(static_cast<Node>(reader));
}

std::optional<bool> Predicate::test(const Assignment& assignment, Evaluator& evaluator) {
  const std::optional<bool> holds = evaluator.test(atom_.formula, {assignment});
  // One node, the anchor, stands for the assignment: all assignments with it are tried again if a node read changes.
  const auto mayBeInMatch = [&](ChangeWatch::Reader reader) {
    return anchorMayLeave_ || nodes_.isPresent(static_cast<Node>(reader));
  };
  for (const Node read : evaluator.othersRead()) watch_.note(read, indexOf(assignment.nodes[atom_.role]), mayBeInMatch);
  return !holds && evaluator.roleLacksAttribute() ? false : holds;
}

void Predicate::place(Node node) {
  if (nodes_.hasPosition(node)) {
    grid_->place(node, nodes_.position(node));
  } else {
    grid_->remove(node);
  }
}

std::span<const Grid::Near> Predicate::near(Node node, double metres) {
  if (!grid_) {
    // A little more, since the grid compares squares where the predicate takes a root.
    const double reach = std::max(metres, 0.0) * (1 + 1e-9) + 1e-9;
    grid_.emplace(reach * reach);
    for (std::size_t other = 0; other < nodes_.count(); ++other) place(static_cast<Node>(other));
  }
  if (!nodes_.hasPosition(node)) return {};
  const std::span<const Grid::Near> found = grid_->near(node);
  crowding_ = found.size();
  return found;
}

}  // namespace termos
