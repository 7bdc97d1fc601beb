#include "traces/instant_batcher.h"

#include <algorithm>
#include <utility>

namespace termos {

Event copyOf(Event event, Arena& arena) {
  const std::span<Field> fields = arena.allocate<Field>(event.fields.size());
  std::ranges::transform(event.fields, fields.begin(), [&](const Field& field) {
    return Field{field.name, field.value.copyTo(arena)};
  });
  event.fields = fields;
  if (event.kind != EventKind::Position) event.id = event.id.copyTo(arena);
  return event;
}

void InstantBatcher::takeFinished(Batch& batch) {
  batch.clear();
  batch.promise = time_ == kBeforeAll ? kBeforeAll : time_ - 1;
  if (finished_ == 0) return;
  std::swap(batch.events, events_);
  const auto unfinished = batch.events.begin() + static_cast<std::ptrdiff_t>(std::exchange(finished_, 0));
  events_.assign(unfinished, batch.events.end());
  batch.events.erase(unfinished, batch.events.end());
  if (earlierArena_) batch.storage.push_back(earlierArena_);
  batch.storage.push_back(arena_);
  earlierArena_ = std::exchange(arena_, std::make_shared<Arena>());
}

bool InstantBatcher::takeRest(Batch& batch) {
  finished_ = events_.size();
  takeFinished(batch);
  batch.promise = time_;
  return !batch.events.empty();
}

}  // namespace termos
