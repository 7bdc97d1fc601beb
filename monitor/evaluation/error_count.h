#pragma once

#include <absl/container/flat_hash_set.h>

#include "core/results.h"
#include "state/nodes.h"

namespace termos {

/// Counts one expression's hidden errors, at most one for each node and instant, however often a search meets it.
class ErrorCount {
 public:
  /// `explain` gives the error's message, and is called only for the first.
  template <typename Explain>
  void add(NodeId node, Time now, Explain explain) {
    if (errors_.count == 0) errors_ = {.time = now, .node = node, .detail = explain()};
    if (std::exchange(instant_, now) != now) nodesOfInstant_.clear();
    if (nodesOfInstant_.insert(node).second) ++errors_.count;
  }

  bool any() const { return errors_.count > 0; }
  HiddenError as(HiddenError::Effect effect, Quote expression) const {
    HiddenError errors = errors_;
    errors.effect = effect;
    errors.expression = std::move(expression);
    return errors;
  }

 private:
  HiddenError errors_;
  Time instant_ = 0;
  absl::flat_hash_set<NodeId> nodesOfInstant_;
};

}  // namespace termos
