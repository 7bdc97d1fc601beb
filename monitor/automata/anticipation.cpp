// With many runs, each event's data is a chain of cache misses: bucket, entry, run, match. The chains of the events
// to come are followed ahead of time, one link at each distance, so that the misses overlap.

#include "automata/router.h"
#include "core/prefetch.h"

namespace termos {

void Waiters::anticipate(std::uint64_t key, int depth) const {
  Waiter* const* bucket = &buckets_[key & (buckets_.size() - 1)];
  if (depth == 0) return prefetch(bucket);
  const Waiter* waiter = *bucket;
  if (waiter == nullptr) return;
  if (depth == 1) return prefetch(waiter);
  const Run& run = *waiter->run;
  if (waiter->key != key) return;
  if (depth == 2) return prefetch(&run);
  prefetch<Match>(run.match);
  prefetch<OwnedValue>(run.variables);
  prefetch<const Event*>(run.labels);
  prefetch<Footprint>(run.trail);
}

void Router::anticipate(std::span<const Event> coming) const {
  constexpr int kDepths = 4;
  constexpr std::size_t kStride = 3;
  for (int depth = 0; depth < kDepths; ++depth) {
    const std::size_t distance = kStride * (kDepths - depth);
    if (distance >= coming.size()) continue;
    const Event& event = coming[distance];
    if (!isStepEvent(event.kind) || indexOf(event.name) >= routes_.size()) continue;
    const Route& route = routes_[indexOf(event.name)][indexOf(event.kind) - indexOf(EventKind::Send)];
    const Arrival arrival{event, nodes_.find(event.node), nodes_.find(event.peer)};
    for (const Ear& ear : route.ears) store_.index().anticipate(*ear.subject, *ear.listener, arrival, depth);
    if (depth > 1) continue;
    for (const Fresh* fresh : route.starts) {
      for (const Node node : {arrival.node, arrival.peer}) fresh->run.subject->graphSeq->anticipate(node, depth);
    }
  }
}

}  // namespace termos
