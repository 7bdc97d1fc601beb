// Each source is a lane: a queue of the pieces that it has sent, and its promise, the time up to which it will send
// nothing more. Events are safe to hand on up to the lowest promise of the lanes that have not ended. That time is the
// horizon.
//
// Below the horizon, lanes take turns. The lane with the earliest event goes on until another lane's event is due, so
// events move in stretches and not one by one. A turn that takes a whole piece swaps its vector in, and copies nothing.
//
// A source that ends while the others go on leaves them half blind, so the verdicts after its end are marked. Whether
// it ended early is known only once another lane has passed it by kEarlyMargin. Until then the horizon waits at its
// end.

#include "stream/merger.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace termos {
namespace {

constexpr std::size_t kBatchEvents = 2048;
constexpr std::size_t kSpareVectors = 16;

}  // namespace

std::size_t Merger::addLane(std::string name) {
  order_.push_back(&lanes_.emplace_back(Lane{std::move(name)}));
  return lanes_.size() - 1;
}

void Merger::orderByName() { std::ranges::sort(order_, {}, &Lane::name); }

void Merger::add(std::size_t lane, Batch& piece, std::size_t weight) {
  Lane& to = lanes_[lane];
  to.promise = std::max(to.promise, piece.promise);
  if (piece.earlyEnd) noteEnd(*piece.earlyEnd);
  if (!piece.events.empty()) {
    to.lastEvent = piece.events.back().time;
    to.weight += weight;
    std::swap(to.pieces.emplace_back(Piece{.weight = weight}).batch, piece);
    if (!spare_.empty()) {
      piece.events = std::move(spare_.back());
      spare_.pop_back();
    }
  }
  piece.clear();
}

void Merger::close(std::size_t lane, bool cutOff) {
  Lane& closed = lanes_[lane];
  closed.state = cutOff ? State::CutOff : State::Ended;
  if (cutOff) return;
  closed.promise = std::max(closed.promise, closed.lastEvent);
  if (closed.promise != kBeforeAll) noteEnd({closed.name, closed.promise});
}

void Merger::noteEnd(const EarlyEnd& end) {
  if (marked_) return;
  if (!firstEnd_ || std::tie(end.time, end.source) < std::tie(firstEnd_->time, firstEnd_->source)) firstEnd_ = end;
}

Time Merger::furthestPromise() const {
  Time furthest = kBeforeAll;
  for (const Lane& lane : lanes_) furthest = std::max(furthest, lane.promise);
  return furthest;
}

Merger::Plan Merger::plan() const {
  const Time furthest = furthestPromise();
  Time horizon = furthest;
  bool open = false;
  for (const Lane& lane : lanes_) {
    if (lane.state != State::Ended) horizon = std::min(horizon, lane.promise);
    open = open || lane.state == State::Open;
  }
  if (!firstEnd_ || marked_ || horizon <= firstEnd_->time) return {horizon};

  const Time end = firstEnd_->time;
  if (untilFirstEnd_) return {end};
  if (end < kAfterAll - kEarlyMargin && furthest > end + kEarlyMargin) {
    return delivered_ < end ? Plan{end} : Plan{.horizon = horizon, .marksEarlyEnd = true};
  }
  return open && patient_ ? Plan{.horizon = end, .awaitsEarlyEnd = true} : Plan{horizon};
}

bool Merger::take(Batch& batch) {
  const Plan next = plan();
  if (next.horizon <= delivered_) return false;
  batch.clear();
  batch.promise = next.horizon;
  ++batches_;
  bool full = false;
  for (Turn turn = nextTurn(next.horizon); turn.lane != nullptr; turn = nextTurn(next.horizon)) {
    if (full && turn.from > batch.events.back().time) {
      batch.promise = batch.events.back().time;
      break;
    }
    if (full) turn.to = turn.from;
    full = takeTurn(turn, batch) || full || batch.events.size() >= kBatchEvents;
  }
  delivered_ = batch.promise;
  if (next.marksEarlyEnd) {
    batch.earlyEnd = firstEnd_;
    marked_ = true;
  }
  return true;
}

Merger::Turn Merger::nextTurn(Time horizon) {
  Turn turn{.to = horizon};
  for (Lane* lane : order_) {
    if (lane->pieces.empty()) continue;
    const Piece& piece = lane->pieces.front();
    const Time first = piece.batch.events[piece.taken].time;
    if (first > horizon) continue;
    if (first < turn.from) {
      turn = {lane, first, std::min(turn.to, turn.from - 1)};
    } else {
      turn.to = std::min(turn.to, first);
    }
  }
  return turn;
}

bool Merger::takeTurn(const Turn& turn, Batch& batch) {
  Piece& piece = turn.lane->pieces.front();
  std::vector<Event>& events = piece.batch.events;
  if (std::exchange(piece.sharedWith, batches_) != batches_) {
    batch.storage.insert(batch.storage.end(), piece.batch.storage.begin(), piece.batch.storage.end());
  }
  const bool toItsEnd = events.back().time <= turn.to;
  const bool moved = toItsEnd && piece.taken == 0 && batch.events.empty();
  if (moved) {
    batch.events.swap(events);
  } else {
    const auto first = events.begin() + static_cast<std::ptrdiff_t>(piece.taken);
    const auto isLater = [&](const Event& event) { return event.time > turn.to; };
    const auto last = toItsEnd ? events.end() : std::find_if(first, events.end(), isLater);
    batch.events.insert(batch.events.end(), first, last);
    piece.taken += static_cast<std::size_t>(last - first);
  }
  if (toItsEnd) {
    events.clear();
    if (spare_.size() < kSpareVectors) spare_.push_back(std::move(events));
    turn.lane->weight -= piece.weight;
    turn.lane->pieces.pop_front();
  }
  return moved;
}

bool Merger::stoppedAtCut() const {
  return std::ranges::any_of(
      lanes_, [&](const Lane& lane) { return lane.state == State::CutOff && lane.promise <= delivered_; });
}

bool Merger::finished() const {
  const auto isDone = [&](const Lane& lane) { return lane.state == State::Ended && lane.promise <= delivered_; };
  return stoppedAtFirstEnd() || stoppedAtCut() || std::ranges::all_of(lanes_, isDone);
}

Time Merger::lastOpenPromise() const {
  Time last = kAfterAll;
  for (const Lane& lane : lanes_) {
    if (lane.state == State::Open) last = std::min(last, lane.promise);
  }
  return last;
}

Ending Merger::ending() const {
  Ending ending{.cutOff = stoppedAtCut() && !stoppedAtFirstEnd()};
  if (marked_) {
    ending.warnings.emplace_back(remark::EndedEarly{*firstEnd_});
  } else if (stoppedAtFirstEnd() && furthestPromise() > delivered_) {
    ending.warnings.emplace_back(remark::StoppedAtFirstEnd{*firstEnd_});
  }
  return ending;
}

}  // namespace termos
