#pragma once

#include <deque>
#include <vector>

namespace termos {

/// Objects that never move and are used again as they were left, so that their buffers are allocated only once.
template <typename T>
class Pool {
 public:
  T& take() {
    if (spare_.empty()) return make();
    T& object = *spare_.back();
    spare_.pop_back();
    return object;
  }
  void giveBack(T& object) { spare_.push_back(&object); }

  std::size_t inUse() const { return made_ - spare_.size(); }
  /// Spare ones included.
  std::deque<T>& all() { return objects_; }

 private:
  [[gnu::noinline]] T& make() {
    ++made_;
    return objects_.emplace_back();
  }

  std::deque<T> objects_;
  std::size_t made_ = 0;
  std::vector<T*> spare_;
};

}  // namespace termos
