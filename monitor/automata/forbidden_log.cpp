#include "automata/forbidden_log.h"

#include <algorithm>

namespace termos {

void ForbiddenLog::follow(Run& run) {
  const auto isServed = [&](const Listener* listener) {
    return serves(*run.subject, *listener, run.match->assignment);
  };
  for (Stay& stay : run.stays) {
    const auto goesOn = [&](const Listener* listener) { return listener->step == stay.entry && isServed(listener); };
    if (std::ranges::none_of(run.state->listeners, goesOn)) stay.until = std::min(stay.until, clock_);
  }
  std::erase_if(run.stays, [](const Stay& stay) { return stay.from == stay.until; });
  for (const Listener* listener : run.state->listeners) {
    if (!isServed(listener)) continue;
    const auto isOpen = [&](const Stay& stay) { return stay.entry == listener->step && stay.until == UINT64_MAX; };
    auto stay = std::ranges::find_if(run.stays, isOpen);
    if (stay == run.stays.end()) stay = run.stays.insert(stay, {listener->step, clock_});
    std::optional<std::uint64_t>& lastEntered = logs_[run.subject->firstListener + listener->number].lastEntered;
    lastEntered = std::max(lastEntered.value_or(0), stay->from);
  }
}

void ForbiddenLog::close(Run& run) const {
  for (Stay& stay : run.stays) stay.until = std::min(stay.until, clock_);
}

void ForbiddenLog::add(const Subject& subject, const Listener& listener, const Arrival& arrival) {
  Log& log = logs_[subject.firstListener + listener.number];
  const auto fits = [&](const auto& filter) { return arrival.event.field(filter.field) == filter.value.constant; };
  if (!log.lastEntered || !std::ranges::all_of(listener.filters, fits)) return;
  auto& events = log.events[arrival.node];
  if (!events.empty() && events.back() >= *log.lastEntered) return;
  events.push_back(clock_++);
  ++size_;
}

bool ForbiddenLog::hasEnded(const Run& run, const Assignment& assignment) const {
  const Steps& steps = run.subject->automaton.steps();
  for (const Stay& stay : run.stays) {
    for (const std::uint32_t number : steps.steps[stay.entry].listeners) {
      const Role role = steps.listeners[number].role;
      if (!contains(run.match->assignment.free & ~assignment.free, role)) continue;
      const auto& events = logs_[run.subject->firstListener + number].events;
      const auto atNode = events.find(assignment.nodes[role]);
      if (atNode == events.end()) continue;
      const auto* first = std::ranges::lower_bound(atNode->second, stay.from);
      if (first != atNode->second.end() && *first < stay.until) return true;
    }
  }
  return false;
}

// Keeps an event only if it is the first at its node since some run's entry.
void ForbiddenLog::prune(const std::deque<Run>& runs) {
  constexpr std::size_t kWorthAPass = 4096;
  std::vector<std::uint64_t> entries;
  for (const Run& run : runs) std::ranges::transform(run.stays, std::back_inserter(entries), &Stay::from);
  std::ranges::sort(entries);
  size_ = 0;
  for (Log& log : logs_) {
    for (auto& [node, events] : log.events) {
      auto unanswered = entries.begin();
      const auto answersNone = [&](std::uint64_t event) {
        const auto before = std::exchange(unanswered, std::upper_bound(unanswered, entries.end(), event));
        return unanswered == before;
      };
      events.erase(std::remove_if(events.begin(), events.end(), answersNone), events.end());
      size_ += events.size();
    }
    absl::erase_if(log.events, [](const auto& atNode) { return atNode.second.empty(); });
  }
  pruneAt_ = 2 * size_ + runs.size() + kWorthAPass;
}

}  // namespace termos
