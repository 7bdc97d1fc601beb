#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "evaluation/change_watch.h"
#include "evaluation/shortcut.h"
#include "plan/atoms.h"
#include "state/grid.h"

namespace termos {

/// What GraphSeq keeps for an atom that relates roles. Unlike a fact's, its value is not stored: only where it may
/// have changed, and the index for its distance.
class Predicate {
 public:
  /// The node in the atom's `role` is its anchor: see test(). `anchorMayLeave` if a configuration has that role absent.
  Predicate(const Atom& atom, std::size_t roleCount, bool anchorMayLeave, const World& world);

  void refresh(Evaluator& evaluator);
  /// The instant can have changed its value only for assignments with one of these nodes. Each once.
  std::span<const Node> affected() const { return affected_; }

  /// Empty after an error that the user should hear of.
  std::optional<bool> test(const Assignment& assignment, Evaluator& evaluator) {
    const std::optional<bool> answer = shortcut_.answer(assignment, nodes_);
    return answer ? answer : evaluate(assignment, evaluator);
  }

  /// For an atom with a Near look-up: the nodes that may be near enough to `node`. Valid until the next call.
  std::span<const Grid::Near> near(Node node);
  /// Whether that is likely to give fewer than so many nodes. Otherwise it must not be called.
  bool isNearerThan(std::size_t candidates) const { return std::isfinite(reach_) && crowding_ < candidates; }

 private:
  std::optional<bool> evaluate(const Assignment& assignment, Evaluator& evaluator);
  void place(Node node);
  void reachAround(Node node, Evaluator& evaluator);

  const Atom& atom_;
  bool anchorMayLeave_;
  const Nodes& nodes_;
  ChangeWatch watch_;
  Shortcut shortcut_;
  std::vector<Node> affected_;
  /// A grid of its own, made when it is first asked. Links from the state would be kept up for every near pair, while a
  /// grid costs only for the nodes that are asked about, such as the few ambulances among all cars.
  std::optional<Grid> grid_;
  const Lookup* nearness_ = nullptr;
  Assignment probed_;
  double reach_ = 0;          ///< No node has had a longer bound on its distance.
  std::size_t crowding_ = 0;  ///< How many nodes the grid gave last.
};

}  // namespace termos
