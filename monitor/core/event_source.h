#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/event.h"

namespace termos {

/// A source that ended cleanly while others went on well past it.
struct EarlyEnd {
  std::string source;
  Time time = 0;
};

/// A stretch of the event stream, in order of time. An instant is never split between two batches.
struct Batch {
  std::vector<Event> events;
  /// No later batch has an event at or before this time. At least the last event's time; acts as a tick.
  Time promise = kBeforeAll;
  /// Keeps alive what the events point to.
  std::vector<std::shared_ptr<const void>> storage;
  /// Set in one batch at most. Verdicts reached in this batch and later are marked with it.
  std::optional<EarlyEnd> earlyEnd;

  void clear() {
    events.clear();
    storage.clear();
    earlyEnd.reset();
  }
};

struct Ending;  // In core/ending.h, which the engine has no need of.

/// A trace file, a recording, the live sources, or several of those merged.
class EventSource {
 public:
  virtual ~EventSource() = default;

  /// Replaces the batch's contents with what comes next; false at the end. Throws Error on unreadable input.
  /// A source that has to wait returns an empty batch every 100 ms or so, so that its reader can stop.
  virtual bool next(Batch& batch) = 0;

  /// Known once next has returned false.
  virtual Ending ending() const;

  /// The share that has been read, from 0 to 1, if the size is known.
  virtual std::optional<double> progress() const { return std::nullopt; }
};

}  // namespace termos
