#include "shrink/edits.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

namespace termos::shrink {
namespace {

using Kept = Candidate::Kept;
using Ends = std::pair<std::string_view, std::string_view>;

bool changesLink(const Line& line) { return line.kind == EventKind::Link || line.kind == EventKind::Unlink; }
Ends endsOf(const Line& line) { return std::minmax<std::string_view>(line.node, line.peer); }

Time roundedDown(Time time, Duration grain) { return time - (time % grain + grain) % grain; }

/// Which links are up, and with what label.
class Links {
 public:
  /// Whether the line changes that.
  bool take(const Line& line) {
    if (!changesLink(line)) return false;
    std::optional<std::string_view> label;
    if (line.kind == EventKind::Link) label = line.label;
    return std::exchange(labels_[endsOf(line)], label) != label;
  }

 private:
  std::map<Ends, std::optional<std::string_view>> labels_;
};

/// An `unlink` whose `link` has gone does nothing, nor does a `link` whose `unlink` has gone. One that did nothing in
/// the original either is left alone: to the simulator it may mean something, such as cutting a link of its own.
void removeOrphans(Candidate& candidate) {
  Links originalLinks;
  std::vector<bool> hadEffect;
  for (const Line& line : candidate.original->lines) hadEffect.push_back(originalLinks.take(line));
  Links links;
  std::vector<Kept> left;
  for (const Kept& event : candidate.events) {
    if (links.take(candidate.line(event)) || !hadEffect[event.number]) left.push_back(event);
  }
  candidate.events = std::move(left);
}

Edit removing(std::function<bool(const Line&, std::size_t number)> unwanted) {
  return [unwanted = std::move(unwanted)](Candidate& candidate) {
    std::erase_if(candidate.events, [&](const Kept& event) { return unwanted(candidate.line(event), event.number); });
    removeOrphans(candidate);
  };
}

/// Calls `take` with the first and last item of each half, then of each quarter, and so on down to single items.
template <typename Item>
void forEachPart(const std::vector<Item>& items, const auto& take) {
  for (std::size_t size = items.size(); size > 1;) {
    size = (size + 1) / 2;
    for (std::size_t first = 0; first < items.size(); first += size) {
      take(items[first], items[std::min(first + size, items.size()) - 1]);
    }
  }
}

/// The place of the first event whose line is not before that one.
std::size_t placeOf(const Candidate& candidate, std::size_t number) {
  const auto found = std::ranges::lower_bound(candidate.events, number, {}, &Kept::number);
  return static_cast<std::size_t>(found - candidate.events.begin());
}

/// The end counts as one more event.
Time timeAt(const Candidate& candidate, std::size_t place) {
  return place < candidate.events.size() ? candidate.events[place].time : candidate.end;
}
std::size_t numberAt(const Candidate& candidate, std::size_t place) {
  return place < candidate.events.size() ? candidate.events[place].number : candidate.original->lines.size();
}

/// A simulator's clock is taken to start at 0.
Duration pauseBefore(const Candidate& candidate, std::size_t place) {
  return timeAt(candidate, place) - (place > 0 ? timeAt(candidate, place - 1) : std::min<Time>(0, candidate.start()));
}

void limitPause(Candidate& candidate, std::size_t place, Duration longest) {
  const Duration saved = std::max<Duration>(0, pauseBefore(candidate, place) - longest);
  for (; place < candidate.events.size(); ++place) candidate.events[place].time -= saved;
  candidate.end -= saved;
}

/// Moves the first `count` events to the start, and keeps of them only the last word on each link and position.
void foldIntoStart(Candidate& candidate, std::size_t count) {
  const Time start = candidate.start();
  std::set<Ends> settled;
  std::set<std::size_t> outdated;
  for (std::size_t place = count; place-- > 0;) {
    Kept& event = candidate.events[place];
    const Line& line = candidate.line(event);
    event.time = start;
    const bool replaceable = changesLink(line) || line.kind == EventKind::Position;
    if (replaceable && !settled.insert(endsOf(line)).second && !line.hasAttributes) outdated.insert(event.number);
  }
  removing([&](const Line&, std::size_t number) { return outdated.contains(number); })(candidate);
}

}  // namespace

Duration usualGrain(const Candidate& candidate) {
  Duration grain = 1;
  while (grain <= candidate.size().length / 1000) grain *= 10;
  return grain;
}

Edits endAfter(Time failure, Duration margin, Duration grain) {
  const Time end = roundedDown(failure + margin + grain - 1, grain);
  const auto ending = [end](Time lastKept) {
    return [end, lastKept](Candidate& candidate) {
      std::erase_if(candidate.events, [&](const Kept& event) { return event.time > lastKept; });
      candidate.end = std::min(candidate.end, end);
    };
  };
  return {ending(failure), ending(end)};
}

Edits removeNodes(const Candidate& candidate) {
  const std::set<std::string> nodes = candidate.nodes();
  Edits edits;
  forEachPart(std::vector(nodes.begin(), nodes.end()), [&](const std::string& first, const std::string& last) {
    edits.push_back(removing([first, last](const Line& line, std::size_t) {
      return (first <= line.node && line.node <= last) || (first <= line.peer && line.peer <= last);
    }));
  });
  return edits;
}

Edits startLater(const Candidate& candidate) {
  const std::size_t count = candidate.events.size();
  const std::size_t changes = candidate.size().changes;
  // The network gets as long to settle as it had before its first change.
  const Duration settling = pauseBefore(candidate, count - changes);
  Edits edits;
  for (const bool sooner : {true, false}) {
    for (std::size_t left = 0; left < changes; left = std::max(left + 1, left * 3 / 2)) {
      const std::size_t firstLeft = numberAt(candidate, count - left);
      const Duration pause = std::max(settling, pauseBefore(candidate, count - left));
      edits.emplace_back([=](Candidate& edited) {
        foldIntoStart(edited, placeOf(edited, firstLeft));
        if (sooner) limitPause(edited, placeOf(edited, firstLeft), pause);
      });
    }
  }
  return edits;
}

Edits removeLinks(const Candidate& candidate) {
  std::set<Ends> links;
  for (const Kept& event : candidate.events) {
    if (changesLink(candidate.line(event))) links.insert(endsOf(candidate.line(event)));
  }
  Edits edits;
  forEachPart(std::vector(links.begin(), links.end()), [&](Ends first, Ends last) {
    edits.push_back(removing([first, last](const Line& line, std::size_t) {
      return changesLink(line) && first <= endsOf(line) && endsOf(line) <= last;
    }));
  });
  return edits;
}

Edits removeEvents(const Candidate& candidate) {
  Edits edits;
  forEachPart(candidate.events, [&](Kept first, Kept last) {
    edits.push_back(removing(
        [first, last](const Line&, std::size_t number) { return first.number <= number && number <= last.number; }));
  });
  return edits;
}

Edits shortenPauses(const Candidate& candidate, Duration grain) {
  std::multimap<Duration, Edit, std::greater<>> bySaving;
  for (std::size_t place = 0; place <= candidate.events.size(); ++place) {
    const Duration pause = pauseBefore(candidate, place);
    for (const Duration shorter :
         std::set{grain, roundedDown(pause / 2, grain), roundedDown(pause - pause / 4, grain)}) {
      if (shorter < grain || shorter >= pause) continue;
      bySaving.emplace(pause - shorter, [number = numberAt(candidate, place), shorter](Candidate& edited) {
        limitPause(edited, placeOf(edited, number), shorter);
      });
    }
  }
  Edits edits;
  for (auto& [saving, edit] : bySaving) edits.push_back(std::move(edit));
  return edits;
}

Edits roundTimes(Duration grain) {
  const auto rounding = [](Duration unit) {
    return [unit](Candidate& candidate) {
      for (Kept& event : candidate.events) event.time = roundedDown(event.time, unit);
      candidate.end = roundedDown(candidate.end, unit);
    };
  };
  return {rounding(grain * 10), rounding(grain)};
}

}  // namespace termos::shrink
