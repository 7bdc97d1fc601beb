#pragma once

#include <deque>
#include <vector>

#include "core/prefetch.h"

namespace termos {

/// Objects that never move and are used again as they were left, so that their buffers are allocated only once.
template <typename T>
class Pool {
 public:
  T& take() {
    if (spare_.empty()) return make();
    T& object = *spare_.back();
    spare_.pop_back();
    if (spare_.size() > kManySpare) prefetch(spare_[spare_.size() - 2]);
    return object;
  }
  void giveBack(T& object) { spare_.push_back(&object); }

  std::size_t inUse() const { return made_ - spare_.size(); }
  /// Spare ones included.
  std::deque<T>& all() { return objects_; }

 private:
  /// So many have left the caches by the time that they are used again.
  static constexpr std::size_t kManySpare = 2048;

  [[gnu::noinline]] T& make() {
    ++made_;
    return objects_.emplace_back();
  }

  std::deque<T> objects_;
  std::size_t made_ = 0;
  std::vector<T*> spare_;
};

}  // namespace termos
