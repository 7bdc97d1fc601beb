#include "history/past.h"

#include <fmt/core.h>

#include <utility>

#include "core/error.h"

namespace termos {

Cursor Past::cursorAt(Time time) const {
  if (std::optional<Rerun> rerun = recent_.rerun(time)) return {std::move(*rerun), time};
  if (!reopen_) throw Error(fmt::format("events up to t={} are no longer kept", formatSeconds(recent_.horizon())));
  Cursor cursor(reopen_(time), time);
  if (time < recent_.horizon() && cursor.fellShort()) {
    throw Error(fmt::format("the file does not reach t={}", formatSeconds(time)));
  }
  return cursor;
}

void Past::visit(Time time, const std::function<void(Cursor&)>& visitor) const {
  if (time >= recent_.horizon()) {
    Cursor cursor = cursorAt(time);
    return visitor(cursor);
  }
  // Opening a file is slow, so the cursor of the last visit is kept, and moved on if this time lies ahead of it.
  constexpr Duration kWorthSeeking = 30 * kSecond;
  const std::scoped_lock lock(playing_);
  // Taken out, so that one that throws is not used again.
  std::optional<Cursor> cursor = std::exchange(playhead_, std::nullopt);
  const bool onTheWay = cursor && cursor->time() <= time && (!cursor->seeks() || time - kWorthSeeking < cursor->time());
  if (onTheWay) cursor->advanceTo(time);
  if (!onTheWay || cursor->fellShort()) cursor.emplace(cursorAt(time));
  visitor(*cursor);
  playhead_ = std::move(cursor);
}

}  // namespace termos
