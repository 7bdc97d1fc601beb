#include "traces/mapping/repeats.h"

#include <algorithm>

namespace termos {

bool Repeats::isRepeat(const Event& event, std::size_t file) {
  constexpr Duration kClockError = kSecond;
  if ((window_ == 0 && !mergesFiles_) || (event.kind != EventKind::Send && event.kind != EventKind::Receive))
    return false;
  const auto isWithin = [&](const Original& original, Duration window) {
    return static_cast<std::uint64_t>(event.time) - static_cast<std::uint64_t>(original.time) <=
           static_cast<std::uint64_t>(window);
  };
  if (originals_.size() > sweepAt_) {
    absl::erase_if(originals_,
                   [&](const auto& entry) { return !isWithin(entry.second, std::max(window_, kClockError)); });
    sweepAt_ = 2 * originals_.size() + 1024;
  }
  std::uint64_t hash = mixHash(indexOf(event.kind), event.id.hash());
  for (const std::size_t part : {indexOf(event.node), indexOf(event.peer), indexOf(event.name)})
    hash = mixHash(hash, part);
  for (const Field& field : event.fields) hash = mixHash(mixHash(hash, indexOf(field.name)), field.value.hash());

  Original& original = originals_[hash];
  const bool sameFile = std::ranges::count(original.files, file) > 0;
  const bool repeat = !original.files.empty() && (sameFile ? window_ > 0 && isWithin(original, window_)
                                                           : isWithin(original, std::max(window_, kClockError)));
  if (!repeat) original = {event.time};
  if (!repeat || !sameFile) original.files.push_back(file);
  return repeat;
}

}  // namespace termos
