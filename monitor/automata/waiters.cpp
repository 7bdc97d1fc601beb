#include "automata/waiters.h"

namespace termos {

void Waiters::append(Waiter& waiter) {
  Waiter*& first = bucketOf(waiter.key);
  waiter.next = nullptr;
  if (first == nullptr) {
    first = waiter.previous = &waiter;
  } else {
    waiter.previous = first->previous;
    first->previous = first->previous->next = &waiter;
  }
}

void Waiters::grow() {
  for (Waiter* waiter : std::exchange(buckets_, std::vector<Waiter*>(2 * buckets_.size()))) {
    while (waiter != nullptr) append(*std::exchange(waiter, waiter->next));
  }
}

void Waiters::add(Run& run, std::uint64_t key, std::uint32_t& counter) {
  if (2 * ++count_ > buckets_.size()) grow();
  Waiter& waiter = pool_.take();
  waiter = {.key = key, .run = &run, .counter = &counter, .sibling = run.waiters};
  run.waiters = &waiter;
  ++counter;
  append(waiter);
}

void Waiters::removeAllOf(Run& run) {
  for (Waiter* waiter = std::exchange(run.waiters, nullptr); waiter != nullptr; waiter = waiter->sibling) {
    Waiter*& first = bucketOf(waiter->key);
    (waiter->next != nullptr ? waiter->next : first)->previous = waiter->previous;
    (waiter == first ? first : waiter->previous->next) = waiter->next;
    --*waiter->counter;
    --count_;
    pool_.giveBack(*waiter);
  }
}

}  // namespace termos
