#include "traces/movement/movement_source.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/text.h"

namespace termos {

MovementSource::MovementSource(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options)
    : LineSource(std::move(input), options), symbols_(symbols), sampler_(symbols, options) {}

void MovementSource::addTrack(NodeId node, const std::vector<Leg>& legs) {
  if (legs.empty()) return;
  for (const Leg& leg : legs) sampler_.addLeg(node, leg);
  const Leg& last = legs.back();
  if (last.present && last.arrival == kAfterAll && last.to != last.from && !options().sampleUntil &&
      neverArrive_++ == 0) {
    firstNeverToArrive_ = node;
  }
  begin_ = std::min(begin_, legs.front().start);
  end_ = std::max(end_, last.present && last.arrival != kAfterAll ? last.arrival : last.start);
}

void MovementSource::addWaypoints(NodeId node, const std::vector<Waypoint>& waypoints) {
  std::vector<Leg> legs;
  legs.reserve(waypoints.size());
  for (std::size_t i = 0; i < waypoints.size(); ++i) {
    const Waypoint& next = waypoints[std::min(i + 1, waypoints.size() - 1)];
    legs.push_back(Leg::between(waypoints[i].time, waypoints[i].place, next.time, next.place));
  }
  addTrack(node, legs);
}

void MovementSource::endLines() {
  addLegs();
  if (options().sampleUntil) end_ = durationOf("--sample-until", *options().sampleUntil);
  if (neverArrive_ > 0) {
    warn(fmt::format(
        "the arrival of node {}{} is out of range, more than 285 years on, so the trace ends at {} s without "
        "it; check the speed, or pass --sample-until",
        printable(formatNodeId(symbols_.node(firstNeverToArrive_))),
        neverArrive_ > 1 ? fmt::format(" (and {})", counted(neverArrive_ - 1, "other")) : "", formatSeconds(end_)));
  }
  sampler_.endAt(end_);
  now_ = begin_;
}

bool MovementSource::addKept() {
  const std::optional<Event> event = sampler_.take(end_, arena());
  if (!event) {
    reach(end_);
    return false;
  }
  now_ = event->time;
  add(*event);
  return true;
}

std::optional<double> MovementSource::shareAdded() const {
  if (end_ <= begin_) return std::nullopt;
  const auto since = [this](Time time) { return static_cast<double>(time) - static_cast<double>(begin_); };
  return since(now_) / since(end_);
}

}  // namespace termos
