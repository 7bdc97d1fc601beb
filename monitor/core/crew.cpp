#include "core/crew.h"

#include <pthread.h>

#include <algorithm>
#include <utility>

namespace termos {
namespace {

clockid_t clockOf(pthread_t thread) {
  clockid_t clock{};
  pthread_getcpuclockid(thread, &clock);
  return clock;
}

/// Tasks come every millisecond or so. A thread that sleeps in between is often woken on the core of the one that wakes
/// it, and then the two take turns. So it first stays awake for a while, and gives way to whoever has work.
void await(std::unique_lock<std::mutex>& lock, std::condition_variable& signal, absl::FunctionRef<bool()> isMet) {
  const auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds(2);
  while (!isMet() && std::chrono::steady_clock::now() < until) {
    lock.unlock();
    std::this_thread::yield();
    lock.lock();
  }
  signal.wait(lock, isMet);
}

}  // namespace

Crew::Crew(std::size_t seats)
    : seats_(std::clamp<std::size_t>(seats, 1, kMostSeats)), clocks_{clockOf(pthread_self())} {}

Crew::~Crew() {
  {
    const std::scoped_lock lock(mutex_);
    dismissed_ = true;
  }
  wanted_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void Crew::share(std::size_t count, absl::FunctionRef<void(std::size_t)> task) {
  std::unique_lock lock(mutex_);
  while (clocks_.size() < std::min(seats_, count)) {
    clocks_.push_back(clockOf(helpers_.emplace_back(&Crew::help, this, clocks_.size()).native_handle()));
  }
  task_.emplace(task);
  count_ = count;
  next_ = 0;
  wanted_.notify_all();
  takeTasks(lock);
  await(lock, finished_, [&] { return running_ == 0; });
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Crew::help(std::size_t seat) {
  ownSeat = seat;
  std::unique_lock lock(mutex_);
  while (true) {
    await(lock, wanted_, [&] { return dismissed_ || next_ < count_; });
    if (dismissed_) return;
    takeTasks(lock);
    if (running_ == 0) finished_.notify_one();
  }
}

void Crew::takeTasks(std::unique_lock<std::mutex>& lock) {
  while (next_ < count_) {
    const std::size_t number = next_++;
    ++running_;
    lock.unlock();
    std::exception_ptr failure;
    try {
      (*task_)(number);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    --running_;
    if (!failure_) failure_ = failure;
  }
}

double Crew::processorSeconds(std::size_t seat) const {
  const std::scoped_lock lock(mutex_);
  timespec time{};
  if (seat < clocks_.size()) clock_gettime(clocks_[seat], &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

}  // namespace termos
