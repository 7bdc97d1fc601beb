#pragma once

// A run whose match has free roles stands for one run in each way to fill them: a filling. Not for every one, though.
// A filling whose window opened after the run started never had the run. And one to which an event meant something
// else has gone its own way, as a copy of the run.

#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include <vector>

#include "evaluation/evaluator.h"

namespace termos {

/// The fillings whose window opened later than `after`, and no later than `by`.
struct Openings {
  Time after = kBeforeAll;
  Time by = kAfterAll;
};

/// A set of assignments, each of which may leave roles free and then stands for all its fillings.
class Exclusions {
 public:
  void add(const Assignment& assignment);
  /// Whether `assignment` is, or fills, one of them.
  bool contains(const Assignment& assignment) const;
  /// Becomes those of `others` that can still bear on the fillings of `assignment`, which is not among them.
  void inherit(const Exclusions& others, const Assignment& assignment);

  bool empty() const { return groups_.empty(); }
  void clear() { groups_.clear(); }

 private:
  using NodeTuple = absl::InlinedVector<Node, 4>;
  /// Those that bind the same roles.
  struct Group {
    RoleSet bound = 0;
    absl::flat_hash_set<NodeTuple> members;
  };

  static NodeTuple nodesIn(RoleSet roles, const Assignment& assignment);

  std::vector<Group> groups_;
};

}  // namespace termos
