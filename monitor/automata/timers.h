#pragma once

#include <vector>

#include "automata/run.h"
#include "core/pool.h"

namespace termos {

/// Wakes runs at their due times, in the order in which the timers were set.
///
/// Most timers are never needed, and to cancel each would cost as much as to set it. So they are left in the queue, to
/// be passed over when they fall due, and all that are out of date are swept out whenever the queue has doubled.
class Timers {
 public:
  void set(Run& run, Time due) {
    if (latest_ == nullptr || latestDue_ != due) addList(due);
    latest_->push_back({&run, run.generation});
    ++count_;
  }

  /// Empty if no timer is set.
  std::optional<Time> nextDue() const { return queue_.empty() ? std::nullopt : std::optional(queue_.front().due); }
  std::size_t count() const { return count_; }

  /// Calls `wake` for each open run with a timer at `due`, which is nextDue(), those set meanwhile included.
  template <typename Wake>
  void wakeAt(Time due, Wake wake) {
    while (nextDue() == due) {
      List& list = takeFirst();
      for (const auto& [run, generation] : list) {
        if (run->generation == generation && run->isOpen()) wake(*run);
      }
      count_ -= list.size();
      list.clear();
      lists_.giveBack(list);
    }
  }

  /// Between instants.
  void tidy() {
    if (count_ > sweepAt_) sweep();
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

  void addList(Time due);
  List& takeFirst();
  void sweep();

  Pool<List> lists_;
  std::vector<Entry> queue_;  ///< A heap.
  List* latest_ = nullptr;
  Time latestDue_ = 0;
  std::uint64_t serial_ = 0;
  std::size_t count_ = 0;
  std::size_t sweepAt_ = 0;
};

}  // namespace termos
