#pragma once

#include <absl/functional/function_ref.h>

#include <condition_variable>
#include <ctime>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "core/seat.h"

namespace termos {

/// Threads that help the one that made them with a list of tasks.
class Crew {
 public:
  /// Has at least one seat, and at most kMostSeats. Its threads start when they are first needed.
  explicit Crew(std::size_t seats);
  ~Crew();

  std::size_t seats() const { return seats_; }

  /// Calls `task` with each number below `count`, lowest first, and waits for all. Then throws what the first to fail
  /// threw. The caller takes part, so a helper that is slow to wake holds nothing up.
  void share(std::size_t count, absl::FunctionRef<void(std::size_t)> task);

  /// The processor time that a seat's thread has had. For any thread.
  double processorSeconds(std::size_t seat) const;

 private:
  void help(std::size_t seat);
  void takeTasks(std::unique_lock<std::mutex>& lock);

  std::size_t seats_;
  mutable std::mutex mutex_;
  std::condition_variable wanted_;
  std::condition_variable finished_;
  std::optional<absl::FunctionRef<void(std::size_t)>> task_;
  std::size_t count_ = 0;
  std::size_t next_ = 0;
  std::size_t running_ = 0;
  std::exception_ptr failure_;
  bool dismissed_ = false;
  std::vector<clockid_t> clocks_;  ///< By seat.
  std::vector<std::thread> helpers_;
};

}  // namespace termos
