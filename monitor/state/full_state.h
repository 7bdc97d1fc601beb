#pragma once

#include <span>

#include "core/arena.h"
#include "core/event_source.h"
#include "state/state.h"

namespace termos {

/// A State that keeps all that the input has said, whatever the scenarios read, and can say it again as events.
/// Recordings, cuts and the dashboard start from its snapshots in the middle of a run.
class FullState {
 public:
  FullState();

  /// Applies and commits whole instants.
  void apply(std::span<const Event> instants);

  /// Read their attributes with Nodes::otherAttributes.
  const Nodes& nodes() const { return state_.nodes(); }
  /// The links that `link` events gave. Ranges belong to scenarios, and are not known here.
  const Links& links() const { return *links_; }
  /// The number of links, of rows, and of nodes that are or were present.
  std::size_t size() const;

  /// The `position` or `node` event that gives a node all that it has. Its fields are copied to `arena`.
  Event describe(Node node, Time time, Arena& arena) const;
  /// One instant that builds this state from nothing, with the nodes in the same order. A node that has left comes and
  /// leaves, so that its later sends stay ignored.
  Batch snapshot(Time time) const;

 private:
  void appendRows(Time time, Arena& arena, std::vector<Event>& events) const;

  State state_;
  const Links* links_;
  std::size_t linkCount_ = 0;
};

}  // namespace termos
