#pragma once

// A rule with a pattern such as `pos = $at` opens a new window for each vehicle at every step of a simulation, and the
// next step closes it. Storing a match for each, only to know that its window is open already, would cost more than all
// else. So a window that has opened because such a value changed is first noted as a bare list of nodes. The next
// instant drops those whose values have changed again, and only the rest become matches.

#include <absl/functional/function_ref.h>

#include <vector>

#include "graphseq/facts.h"

namespace termos {

class YoungWindows {
 public:
  /// Keeps the reference to `facts`.
  YoungWindows(const SequencePlan& sequence, const std::vector<FactTable>& facts);

  /// Notes the window, if the instant changed one of its values: then it cannot have been open before. It must be
  /// offered each assignment only once in an instant.
  bool take(const Assignment& assignment, Time now);
  /// In the next instant that changes the state: forgets them all, and gives each one whose values are still the same,
  /// with the time at which it opened.
  void age(absl::FunctionRef<void(const Assignment&, Time)> lasts);
  std::size_t count() const { return count_; }

 private:
  struct Binder {
    Variable variable;
    Role role;
    const FactTable* fact;
  };

  bool anyValueChanged(std::span<const Node> nodes) const;

  std::vector<Binder> binders_;  ///< Empty unless attributes give all the variables their values.
  Assignment draft_;
  std::vector<Node> nodes_;  ///< Window after window.
  std::size_t count_ = 0;
  Time opened_ = 0;
};

}  // namespace termos
