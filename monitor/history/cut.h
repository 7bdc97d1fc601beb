#pragma once

// A verdict's sub-trace, as a trace of its own.
//
// Most verdicts depend only on the nodes in their roles, from the opening of their match. Some depend on more: on
// neighbours, on the nodes along a path, on what `once per` remembers, on a match that completes later. What `on` rules
// wrote is in no snapshot, so a cut that needs it keeps the events that caused it. The smallest cut is tried first, by
// checking it with the engine, and widened until it gives the same verdict line.

#include <optional>
#include <string>
#include <vector>

#include "core/engine_options.h"
#include "history/cursor.h"
#include "language/scenario.h"

namespace termos {

struct CutPlan {
  std::vector<OwnedValue> nodes;  ///< None means all.
  Time from = kBeforeAll;         ///< It opens with the state as it was just before.
  Time stepsFrom = kBeforeAll;    ///< Earlier sends, receives and actions are left out.
  Time to = 0;
};

/// The part of an input that a plan keeps. A batch is valid until the next.
class Cut final : public EventSource {
 public:
  Cut(const Reopen& reopen, const CutPlan& plan);

  Symbols& symbols() const { return *cursor_.symbols(); }
  bool next(Batch& batch) override;

 private:
  bool keeps(NodeId node) const;
  bool keeps(const Event& event) const;
  /// Replaces the batch's events with what is kept of an instant, which the cursor has just passed.
  void select(std::span<const Event> instant, Batch& batch);
  void mendPresence(NodeId id, Time time, Batch& batch);

  CutPlan plan_;
  Cursor cursor_;
  std::vector<NodeId> nodes_;
  State given_;  ///< What the cut's own events have made of its nodes.
  Batch opening_;
  bool opened_ = false;
  bool ended_ = false;
};

/// `verdict` has a witness, is of `scenario`, and was raised once time had been handled up to `raisedBy`. Empty if
/// not even the whole input gives it again.
std::optional<CutPlan> planCut(const Reopen& reopen, const Scenario& scenario, EngineOptions options,
                               const Verdict& verdict, const Symbols& symbols, Time raisedBy);

}  // namespace termos
