#pragma once

#include <queue>
#include <vector>

#include "automata/run.h"
#include "core/pool.h"

namespace termos {

/// Wakes runs at their due times. A timer is never cancelled: its run is checked when it falls due.
class Timers {
 public:
  void set(Run& run, Time due) {
    if (latest_ == nullptr || latestDue_ != due) {
      latest_ = &lists_.take();
      latestDue_ = due;
      queue_.push({due, serial_++, latest_});
    }
    latest_->push_back({&run, run.generation});
  }

  bool anyDueBy(Time time) const { return !queue_.empty() && queue_.top().due <= time; }
  Time nextDue() const { return queue_.top().due; }

  /// Calls `wake` for each open run with a timer at nextDue(), those set meanwhile included.
  template <typename Wake>
  void wakeNext(Wake wake) {
    for (const Time due = nextDue(); anyDueBy(due);) {
      List& list = *queue_.top().list;
      queue_.pop();
      if (latest_ == &list) latest_ = nullptr;
      constexpr std::size_t kAhead = 16;
      for (std::size_t i = 0; i < list.size(); ++i) {
        if (i + kAhead < list.size()) prefetchAt(&list[i + kAhead].first->generation);
        const auto [run, generation] = list[i];
        if (run->generation == generation && run->isOpen()) wake(*run);
      }
      list.clear();
      lists_.giveBack(list);
    }
  }

 private:
  /// The runs of an instant mostly share a due time, so they share a place in the queue.
  using List = std::vector<std::pair<Run*, std::uint32_t>>;
  struct Entry {
    Time due;
    std::uint64_t serial;
    List* list;
    bool operator<(const Entry& other) const { return due != other.due ? due > other.due : serial > other.serial; }
  };

  Pool<List> lists_;
  std::priority_queue<Entry> queue_;
  List* latest_ = nullptr;
  Time latestDue_ = 0;
  std::uint64_t serial_ = 0;
};

}  // namespace termos
