// Each node has one visit in a sorted set: the next time at which it may have something to say. While it moves, that is
// the next multiple of --step. While it stands, it is the first sample of its next leg, so a long pause is passed in
// one go. A visit computes the node's place and speed, and gives an event only if they differ from those last given.

#include "traces/movement/sampler.h"

#include <algorithm>

#include "traces/parsing/words.h"

namespace termos {

Sampler::Sampler(Symbols& symbols, const TraceOptions& options)
    : symbols_(symbols), step_(durationOf("--step", options.step.value_or(1))) {}

void Sampler::addLeg(NodeId node, const Leg& leg) {
  const auto [entry, isNew] = trackOf_.try_emplace(node, tracks_.size());
  if (isNew) tracks_.push_back({node});
  Track& track = tracks_[entry->second];
  track.legs.push_back(leg);
  schedule(entry->second, std::min(track.visit, firstSampleOf(leg, track.shown.has_value())));
}

void Sampler::endAt(Time end) {
  end_ = end;
  for (std::size_t i = 0; i < tracks_.size(); ++i) schedule(i, tracks_[i].visit);
}

std::optional<Event> Sampler::take(Time limit, Arena& arena) {
  while (!visits_.empty() && visits_.begin()->time <= limit) {
    const Visit visit = *visits_.begin();
    Track& track = tracks_[visit.track];
    const std::optional<Event> event = look(track, visit.time, arena);
    schedule(visit.track, visit.time == end_ ? kAfterAll : nextVisit(track, visit.time));
    if (event) return event;
  }
  return std::nullopt;
}

void Sampler::schedule(std::size_t index, Time time) {
  Track& track = tracks_[index];
  const Value id = symbols_.node(track.node);
  if (time != kAfterAll) time = std::min(time, end_);
  if (time == track.visit) return;
  visits_.erase({track.visit, id, index});
  track.visit = time;
  if (time != kAfterAll) visits_.insert({time, id, index});
}

Time Sampler::firstSampleOf(const Leg& leg, bool shown) const {
  return leg.present != shown ? leg.start : nextSample(leg.start - 1, step_);
}

Time Sampler::nextVisit(const Track& track, Time time) const {
  const Leg& leg = track.legs[track.current];
  Time next = leg.present && leg.movesAt(time) ? nextSample(time, step_) : kAfterAll;
  for (std::size_t i = track.current + 1; i < track.legs.size() && track.legs[i].start < next; ++i) {
    next = std::min(next, firstSampleOf(track.legs[i], leg.present));
  }
  return next;
}

std::optional<Event> Sampler::look(Track& track, Time time, Arena& arena) {
  while (track.current + 1 < track.legs.size() && track.legs[track.current + 1].start <= time) ++track.current;
  const Leg& leg = track.legs[track.current];
  std::optional<State> state;
  if (leg.present && leg.start <= time) state = {leg.at(time), leg.speedAt(time)};
  if (std::exchange(track.shown, state) == state) return std::nullopt;
  if (!state) return Event{.time = time, .kind = EventKind::Leave, .node = track.node};

  if (!speed_) speed_ = symbols_.internName("speed");
  const std::span<Field> fields = arena.allocate<Field>(1);
  fields[0] = {*speed_, Value::real(state->speed)};
  Event event{.time = time, .kind = EventKind::Position, .node = track.node, .fields = fields};
  event.position = state->place;
  return event;
}

}  // namespace termos
