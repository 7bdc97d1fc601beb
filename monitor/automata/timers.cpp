#include "automata/timers.h"

#include <algorithm>

namespace termos {

void Timers::addList(Time due) {
  latest_ = &lists_.take();
  latestDue_ = due;
  queue_.push_back({due, serial_++, latest_});
  std::push_heap(queue_.begin(), queue_.end());
}

Timers::List& Timers::takeFirst() {
  std::pop_heap(queue_.begin(), queue_.end());
  List& list = *queue_.back().list;
  queue_.pop_back();
  if (latest_ == &list) latest_ = nullptr;
  return list;
}

void Timers::sweep() {
  constexpr std::size_t kWorthASweep = 8192;
  count_ = 0;
  latest_ = nullptr;
  std::erase_if(queue_, [&](const Entry& entry) {
    std::erase_if(*entry.list, [&](const auto& timer) {
      const Run& run = *timer.first;
      const auto isThisOne = [&](const Step* step) { return run.registers[step->slot] == entry.due; };
      return run.generation != timer.second || !run.isOpen() || std::ranges::none_of(run.state->timers, isThisOne);
    });
    count_ += entry.list->size();
    if (entry.list->empty()) lists_.giveBack(*entry.list);
    return entry.list->empty();
  });
  std::make_heap(queue_.begin(), queue_.end());
  sweepAt_ = 2 * count_ + kWorthASweep;
}

}  // namespace termos
