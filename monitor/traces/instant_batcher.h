#pragma once

#include <memory>
#include <vector>

#include "core/arena.h"
#include "core/event_source.h"

namespace termos {

/// The same event, pointing into the arena.
Event copyOf(Event event, Arena& arena);

/// Gathers the events that a reader makes, in order of time, into batches of whole instants.
class InstantBatcher {
 public:
  /// For what the next event points to.
  Arena& arena() { return *arena_; }

  void add(const Event& event) {
    if (event.time != time_) {
      finished_ = events_.size();
      time_ = event.time;
    }
    events_.push_back(event);
  }

  /// Of the last event added.
  Time time() const { return time_; }
  std::size_t eventsInInstant() const { return events_.size() - finished_; }
  /// Whether an instant is known to be finished, because a later one has begun.
  bool hasFinished() const { return finished_ > 0; }
  bool full() const { return finished_ >= kBatchEvents; }

  /// The finished instants, maybe none, with the promise of all time before the unfinished one.
  void takeFinished(Batch& batch);
  /// At the end of the input. False if nothing was left.
  bool takeRest(Batch& batch);

 private:
  static constexpr std::size_t kBatchEvents = 4096;

  std::vector<Event> events_;
  std::size_t finished_ = 0;
  Time time_ = kBeforeAll;
  std::shared_ptr<Arena> arena_ = std::make_shared<Arena>();
  std::shared_ptr<Arena> earlierArena_;  ///< The first instant of events_ began in it.
};

}  // namespace termos
