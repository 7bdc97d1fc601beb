// Events are kept in a queue of segments. Each begins with a snapshot of the state, so a rerun can start at any of
// them, and the oldest can be dropped whole when the budget is spent. Within a segment, events are copied in pieces of
// whole instants, which never move or change once they are listed. So a reader holds the lock only to find its next
// piece, and then reads it while holding on to the segment, even if that is dropped meanwhile.

#include "history/recent_events.h"

#include <algorithm>

#include "core/error.h"

namespace termos {
namespace {

constexpr std::size_t kSegmentsInBudget = 32;
constexpr std::size_t kPieceEvents = 1024;

std::size_t bytesOf(std::span<const Event> events) {
  std::size_t bytes = events.size_bytes();
  for (const Event& event : events) {
    bytes += event.fields.size_bytes() + (event.kind != EventKind::Position ? event.id.borrowedSize() : 0);
    for (const Field& field : event.fields) bytes += field.value.borrowedSize();
  }
  return bytes;
}

std::span<const Event> copyInto(Arena& arena, std::span<const Event> events) {
  const std::span<Event> copies = arena.allocate<Event>(events.size());
  std::ranges::copy(events, copies.begin());
  for (Event& event : copies) {
    if (event.kind != EventKind::Position && event.id.borrows()) event.id = event.id.copyTo(arena);
    if (event.fields.empty()) continue;
    const std::span<Field> fields = arena.allocate<Field>(event.fields.size());
    std::ranges::transform(event.fields, fields.begin(), [&](const Field& field) {
      return Field{field.name, field.value.borrows() ? field.value.copyTo(arena) : field.value};
    });
    event.fields = fields;
  }
  return copies;
}

}  // namespace

class RecentEvents::Reader final : public EventSource {
 public:
  Reader(const RecentEvents& recent, std::uint64_t segment) : recent_(recent), segment_(segment) {}

  bool next(Batch& batch) override {
    batch.clear();
    const std::span<const Event> piece = takePiece(batch);
    if (piece.empty()) return false;
    batch.events.assign(piece.begin(), piece.end());
    batch.promise = piece.back().time;
    return true;
  }

 private:
  std::span<const Event> takePiece(Batch& keeper) {
    const std::scoped_lock lock(recent_.mutex_);
    const std::uint64_t first = recent_.segments_.front()->number;
    if (segment_ < first) throw Error("those events are no longer kept");
    for (; segment_ - first < recent_.segments_.size(); ++segment_, piece_ = 0) {
      const std::shared_ptr<Segment>& segment = recent_.segments_[segment_ - first];
      if (piece_ == segment->pieces.size()) continue;
      keeper.storage.push_back(segment);
      return segment->pieces[piece_++];
    }
    return {};
  }

  const RecentEvents& recent_;
  std::uint64_t segment_;
  std::size_t piece_ = 0;
};

RecentEvents::RecentEvents(std::size_t budgetBytes)
    : budget_(budgetBytes), segmentLimit_(budgetBytes / kSegmentsInBudget), segments_{std::make_shared<Segment>()} {}

void RecentEvents::add(const Batch& batch) {
  for (std::span<const Event> rest = batch.events; !rest.empty();) {
    std::size_t count = std::min(rest.size(), kPieceEvents);
    while (count < rest.size() && rest[count].time == rest[count - 1].time) ++count;
    append(rest.first(count));
    if (segments_.back()->bytes >= segmentLimit_) beginSegment(rest[count - 1].time);
    rest = rest.subspan(count);
  }
}

void RecentEvents::append(std::span<const Event> events) {
  Segment& segment = *segments_.back();
  state_.apply(events);
  const std::span<const Event> piece = copyInto(segment.arena, events);
  const std::size_t bytes = bytesOf(events) + sizeof(piece);
  segment.bytes += bytes;
  bytes_ += bytes;

  std::vector<std::shared_ptr<Segment>> forgotten;  // Freed once the lock is.
  const std::scoped_lock lock(mutex_);
  segment.pieces.push_back(piece);
  while (bytes_ > budget_ && segments_.size() > 1) {
    bytes_ -= segments_.front()->bytes;
    forgotten.push_back(std::move(segments_.front()));
    segments_.pop_front();
  }
}

void RecentEvents::beginSegment(Time after) {
  auto segment = std::make_shared<Segment>();
  segment->number = segments_.back()->number + 1;
  segment->after = after;
  segment->topology = state_.snapshot(after);
  segment->bytes = bytesOf(segment->topology.events);
  bytes_ += segment->bytes;
  // Snapshots of a large world must not take most of the room, or of the time.
  segmentLimit_ = std::max({budget_ / kSegmentsInBudget, 3 * segment->bytes, state_.size() * sizeof(Event)});
  const std::scoped_lock lock(mutex_);
  segments_.push_back(std::move(segment));
}

Time RecentEvents::horizon() const {
  const std::scoped_lock lock(mutex_);
  return segments_.front()->after;
}

std::optional<Rerun> RecentEvents::rerun(Time time) const {
  std::shared_ptr<const Segment> segment;
  {
    const std::scoped_lock lock(mutex_);
    const auto later = std::ranges::upper_bound(segments_, time, {}, &Segment::after);
    if (later == segments_.begin()) return std::nullopt;
    segment = *std::prev(later);
  }
  return Rerun{
      .topology = segment->topology, .source = std::make_unique<Reader>(*this, segment->number), .seeks = true};
}

}  // namespace termos
