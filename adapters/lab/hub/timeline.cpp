#include "lab/hub/timeline.h"

#include <algorithm>

#include "io/input.h"
#include "lab/news.h"

namespace termos::lab {

void Timeline::beginInstant(Time time) {
  now_ = std::max(now_ + 1, time);
  instantHasSteps_ = false;
}

void Timeline::add(Event event) {
  // Within an instant the monitor takes a `leave` first, and would then ignore what the node did before it.
  if (now_ <= promised_ || (event.kind == EventKind::Leave && instantHasSteps_)) beginNextInstant();
  instantHasSteps_ = instantHasSteps_ || isStepEvent(event.kind);
  event.time = now_;
  batch_.events.push_back(event);
}

void Timeline::action(NodeId node, std::string_view name, std::initializer_list<NamedValue> fields, NodeId peer) {
  add({.kind = EventKind::Action,
       .node = node,
       .peer = peer,
       .name = symbols_.internName(name),
       .fields = copy(fields)});
}

Arena& Timeline::arena() {
  if (!arena_) keep(arena_ = std::make_shared<Arena>());
  return *arena_;
}

std::span<const Field> Timeline::copy(std::span<const NamedValue> fields) {
  const std::span<Field> copies = arena().allocate<Field>(fields.size());
  std::size_t count = 0;
  for (const auto& [name, value] : fields) {
    if (!value.isMissing()) copies[count++] = {symbols_.internName(name), value.copyTo(arena())};
  }
  return copies.first(count);
}

void Timeline::flush() {
  constexpr std::size_t kMostWaitingEvents = 2'000'000;
  batch_.promise = promised_ = now_;
  arena_.reset();
  const std::scoped_lock lock(mutex_);
  waitingEvents_ += batch_.events.size();
  waiting_.push_back(std::exchange(batch_, {}));
  changed_.notify_one();
  if (waitingEvents_ > kMostWaitingEvents) {
    throw Untrusted(
        fmt::format("the monitor is {} behind, and real daemons can't wait for it", counted(waitingEvents_, "event")));
  }
}

void Timeline::close(std::optional<std::string> doubt) {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  if (doubt) ending_.stop(remark::Worded{std::move(*doubt)});
  changed_.notify_one();
}

bool Timeline::next(Batch& batch) {
  batch.clear();
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, Input::kPatience, [&] { return closed_ || !waiting_.empty(); });
  if (waiting_.empty()) return !closed_;
  batch = std::move(waiting_.front());
  waiting_.pop_front();
  waitingEvents_ -= batch.events.size();
  return true;
}

}  // namespace termos::lab
