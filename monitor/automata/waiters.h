#pragma once

#include <vector>

#include "automata/run.h"
#include "core/pool.h"

namespace termos {

/// A run's entry under one key.
struct Waiter {
  std::uint64_t key = 0;
  Run* run = nullptr;
  std::uint32_t* counter = nullptr;  ///< Counts the entries of its sort.
  Waiter* previous = nullptr;        ///< In its bucket; the first one's is the last.
  Waiter* next = nullptr;
  Waiter* sibling = nullptr;  ///< The run's next entry.
};

/// A multimap from hashed keys to runs, in order of entry, from which a run is removed in constant time.
class Waiters {
 public:
  void add(Run& run, std::uint64_t key, std::uint32_t& counter);
  void removeAllOf(Run& run);

  /// Appends the runs under `key` whose last visit is not `visit`.
  void collect(std::uint64_t key, std::uint64_t visit, std::vector<Run*>& runs) const {
    for (const Waiter* waiter = buckets_[key & (buckets_.size() - 1)]; waiter != nullptr; waiter = waiter->next) {
      if (waiter->key == key && std::exchange(waiter->run->visit, visit) != visit) runs.push_back(waiter->run);
    }
  }

  void anticipate(std::uint64_t key, int depth) const;

 private:
  Waiter*& bucketOf(std::uint64_t key) { return buckets_[key & (buckets_.size() - 1)]; }
  void append(Waiter& waiter);
  void grow();

  Pool<Waiter> pool_;
  std::size_t count_ = 0;
  std::vector<Waiter*> buckets_ = std::vector<Waiter*>(1024);
};

}  // namespace termos
