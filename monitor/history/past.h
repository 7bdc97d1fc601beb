#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "history/recent_events.h"

namespace termos {

/// All that can still be known of a run's input: what is recent from memory, and the rest from its files, if it has
/// any. One thread adds; any may read.
class Past {
 public:
  /// `reopen` may be empty.
  Past(std::size_t budgetBytes, Reopen reopen) : recent_(budgetBytes), reopen_(std::move(reopen)) {}

  void add(const Batch& batch) { recent_.add(batch); }

  /// The earliest time at which a cursor can stand.
  Time horizon() const { return reopen_ ? kBeforeAll : recent_.horizon(); }

  /// These two throw Error before the horizon, or if a file can no longer be read.
  Cursor cursorAt(Time time) const;
  /// Lends a cursor. Quicker when the times mostly go forwards by a little, as in playing.
  void visit(Time time, const std::function<void(Cursor&)>& visitor) const;

 private:
  RecentEvents recent_;
  Reopen reopen_;
  mutable std::mutex playing_;
  mutable std::optional<Cursor> playhead_;
};

}  // namespace termos
