#pragma once

#include <array>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>

#include "core/event_source.h"

namespace termos {

/// Hands batches from one thread to another. They are swapped in and out, so their memory goes round.
class BatchQueue {
 public:
  /// Waits for room, and leaves `batch` empty. False once the queue is closed.
  bool push(Batch& batch);
  bool full() const;
  /// As EventSource::next: false after the last batch, and an empty one after a wait of 100 ms.
  /// `wasFull` is set if this made room in a full queue.
  bool pop(Batch& batch, bool* wasFull = nullptr);
  /// By either side. `failure` is thrown by pop, after the last batch.
  void close(std::exception_ptr failure = nullptr);

 private:
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::array<Batch, 6> slots_;
  std::uint64_t pushed_ = 0;
  std::uint64_t popped_ = 0;
  Time promise_ = kBeforeAll;
  bool closed_ = false;
  std::exception_ptr failure_;
};

}  // namespace termos
