#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "core/arena.h"
#include "history/cursor.h"

namespace termos {

/// The latest stretch of the stream that fits a budget of memory. One thread adds; any may read, and never makes
/// that one wait for more than the copying of a few pointers.
class RecentEvents {
 public:
  explicit RecentEvents(std::size_t budgetBytes);

  void add(const Batch& batch);

  /// The earliest time at which a rerun can start: kBeforeAll until something is forgotten.
  Time horizon() const;
  /// Empty before the horizon. Its source throws Error if what it comes to has been forgotten meanwhile.
  std::optional<Rerun> rerun(Time time) const;

 private:
  /// Events are only ever appended, and never move.
  struct Segment {
    std::uint64_t number = 0;
    Time after = kBeforeAll;
    Batch topology;  ///< A snapshot at that time.
    Arena arena;
    std::deque<std::span<const Event>> pieces;
    std::size_t bytes = 0;
  };
  class Reader;

  void append(std::span<const Event> events);
  void beginSegment(Time after);

  std::size_t budget_;
  std::size_t bytes_ = 0;
  std::size_t segmentLimit_;
  FullState state_;
  mutable std::mutex mutex_;  ///< For the list of segments, and their lists of pieces.
  std::deque<std::shared_ptr<Segment>> segments_;
};

}  // namespace termos
