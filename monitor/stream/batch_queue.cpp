#include "stream/batch_queue.h"

#include <chrono>
#include <utility>

namespace termos {

bool BatchQueue::push(Batch& batch) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return closed_ || pushed_ - popped_ < slots_.size(); });
  if (closed_) return false;
  std::swap(batch, slots_[pushed_++ % slots_.size()]);
  lock.unlock();
  changed_.notify_one();
  return true;
}

bool BatchQueue::full() const {
  const std::lock_guard lock(mutex_);
  return pushed_ - popped_ == slots_.size();
}

bool BatchQueue::pop(Batch& batch, bool* wasFull) {
  batch.clear();
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, std::chrono::milliseconds(100), [&] { return closed_ || popped_ < pushed_; });
  if (popped_ == pushed_) {
    if (failure_) std::rethrow_exception(failure_);
    batch.promise = promise_;
    return !closed_;
  }
  if (wasFull != nullptr) *wasFull = pushed_ - popped_ == slots_.size();
  std::swap(batch, slots_[popped_++ % slots_.size()]);
  promise_ = batch.promise;
  // Waking the producer for every batch would cost more than it gains.
  const bool wake = pushed_ - popped_ <= slots_.size() / 2;
  lock.unlock();
  if (wake) changed_.notify_one();
  return true;
}

void BatchQueue::close(std::exception_ptr failure) {
  const std::lock_guard lock(mutex_);
  if (!closed_) failure_ = std::move(failure);
  closed_ = true;
  changed_.notify_all();
}

}  // namespace termos
