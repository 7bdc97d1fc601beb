#include "history/cursor.h"

#include <algorithm>

namespace termos {

Cursor::Cursor(Rerun rerun, Time time) : rerun_(std::move(rerun)) {
  state_.apply(rerun_.topology.events);
  rerun_.topology.clear();
  advanceTo(time);
}

std::span<const Event> Cursor::nextInstant(Time limit) {
  while (next_ == batch_.events.size() && !ended_ && promise_ < limit) {
    ended_ = !rerun_.source->next(batch_);
    if (ended_) batch_.clear();
    promise_ = std::max(promise_, batch_.promise);
    next_ = 0;
  }
  const std::span<const Event> rest = std::span(batch_.events).subspan(next_);
  if (rest.empty() || rest.front().time > limit) {
    time_ = std::max(time_, limit);
    return {};
  }
  time_ = rest.front().time;
  const std::span<const Event> instant(
      rest.begin(), std::ranges::find_if(rest, [&](const Event& event) { return event.time != time_; }));
  next_ += instant.size();
  state_.apply(instant);
  return instant;
}

void Cursor::advanceTo(Time time) {
  while (!nextInstant(time).empty()) {
  }
}

}  // namespace termos
