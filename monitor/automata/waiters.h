#pragma once

#include <vector>

#include "automata/run.h"
#include "core/pool.h"

namespace termos {

/// A run's entry under one key.
struct Waiter {
  ListHook inBucket;
  std::uint64_t key = 0;
  Run* run = nullptr;
  std::uint32_t* counter = nullptr;  ///< The count of the entries with its shape of key.
  Waiter* sibling = nullptr;         ///< The run's next entry.
};

/// A multimap from hashed keys to runs, in order of entry, from which a run is removed in constant time.
class Waiters {
 public:
  void add(Run& run, std::uint64_t key, std::uint32_t& counter) {
    if (2 * ++count_ > buckets_.size()) grow();
    Waiter& waiter = pool_.take();
    waiter.key = key;
    waiter.run = &run;
    waiter.counter = &counter;
    waiter.sibling = std::exchange(run.waiters, &waiter);
    ++counter;
    buckets_[placeOf(key)].push_back(waiter);
  }

  void removeAllOf(Run& run) {
    for (Waiter* waiter = std::exchange(run.waiters, nullptr); waiter != nullptr; waiter = waiter->sibling) {
      buckets_[placeOf(waiter->key)].erase(Bucket::s_iterator_to(*waiter));
      --*waiter->counter;
      --count_;
      pool_.giveBack(*waiter);
    }
  }

  /// Appends the runs under `key` whose last visit is not `visit`.
  void collect(std::uint64_t key, std::uint64_t visit, std::vector<Run*>& runs) const {
    for (const Waiter& waiter : buckets_[placeOf(key)]) {
      if (waiter.key == key && std::exchange(waiter.run->visit, visit) != visit) runs.push_back(waiter.run);
    }
  }

  /// The first entry in the key's bucket, under whichever key; null if there is none.
  const Waiter* firstBeside(std::uint64_t key) const {
    const Bucket& bucket = buckets_[placeOf(key)];
    return bucket.empty() ? nullptr : &bucket.front();
  }

 private:
  using Bucket = ListOf<Waiter, &Waiter::inBucket>;

  std::size_t placeOf(std::uint64_t key) const { return key & (buckets_.size() - 1); }

  [[gnu::noinline]] void grow() {
    for (Bucket& old : std::exchange(buckets_, std::vector<Bucket>(2 * buckets_.size()))) {
      old.clear_and_dispose([&](Waiter* waiter) { buckets_[placeOf(waiter->key)].push_back(*waiter); });
    }
  }

  Pool<Waiter> pool_;
  std::size_t count_ = 0;
  std::vector<Bucket> buckets_ = std::vector<Bucket>(256);
};

}  // namespace termos
