// A file that cannot seek is read again from its start whenever a cursor must go back. So the stretches take two
// passes, both in the order of time: one counts the events of each instant near the verdicts, and one writes those that
// fit.

#include "dashboard/stretches.h"

#include <absl/strings/escaping.h>
#include <zlib.h>

#include <algorithm>

#include "core/error.h"
#include "dashboard/event_json.h"
#include "io/json_object.h"

namespace termos {
namespace {

constexpr Duration kLongestLeadIn = 30 * kSecond;
constexpr Duration kLongestSequel = kSecond;
/// Each gets half of what is left, so later ones would get next to nothing.
constexpr std::size_t kMostStretches = 6;
constexpr std::size_t kMostTimes = 20;

struct Instant {
  Time time = 0;
  std::size_t events = 0;
  std::size_t stateSize = 0;
};

struct Measured {
  Stretch stretch;
  std::size_t events = 0;
};

/// The longest part of `widest` that leads up to `time` within `room`, with a tenth of that for what follows, since a
/// cause comes before its verdict. Empty if not even the verdict's own instant fits.
std::optional<Measured> narrowed(Stretch widest, Time time, std::size_t room, std::span<const Instant> instants) {
  const auto placeAfter = [&](Time limit) { return std::ranges::upper_bound(instants, limit, {}, &Instant::time); };
  const auto earliest = placeAfter(widest.after);
  const auto next = placeAfter(time);
  Measured found{widest, next == instants.begin() ? 0 : next[-1].stateSize};
  for (auto instant = next; instant != earliest && found.stretch.after == widest.after; --instant) {
    if (found.events + instant[-1].events > room - room / 10) {
      found.stretch.after = instant[-1].time;
    } else {
      found.events += instant[-1].events;
    }
  }
  if (found.events > room || found.stretch.after >= time) return std::nullopt;
  for (const Instant& instant : std::span(next, placeAfter(widest.to))) {
    if (found.events + instant.events > room) {
      found.stretch.to = justBefore(instant.time);
      break;
    }
    found.events += instant.events;
  }
  return found;
}

std::vector<Stretch> merged(std::vector<Stretch> stretches) {
  std::ranges::sort(stretches, {}, &Stretch::after);
  std::vector<Stretch> apart;
  for (const Stretch& stretch : stretches) {
    if (apart.empty() || stretch.after > apart.back().to) apart.push_back(stretch);
    apart.back().to = std::max(apart.back().to, stretch.to);
  }
  return apart;
}

std::vector<Instant> instantsIn(const std::vector<Stretch>& stretches, const Past& past) {
  std::vector<Instant> instants;
  for (const Stretch& stretch : merged(stretches)) {
    past.visit(stretch.after, [&](Cursor& cursor) {
      instants.push_back({stretch.after, 0, cursor.state().size()});
      for (auto events = cursor.nextInstant(stretch.to); !events.empty(); events = cursor.nextInstant(stretch.to)) {
        instants.push_back({cursor.time(), events.size(), cursor.state().size()});
      }
    });
  }
  return instants;
}

std::string contentsJson(Cursor& cursor, Time to, const Symbols& symbols) {
  const Batch opening = cursor.state().snapshot(cursor.time());
  std::vector<std::string> events;
  for (auto instant = cursor.nextInstant(to); !instant.empty(); instant = cursor.nextInstant(to)) {
    for (const Event& event : instant) {
      if (event.kind != EventKind::Tick) events.push_back(timedEventJson(event, symbols));
    }
  }
  return JsonObject()
      .list("opening", opening.events, [&](const Event& event) { return eventJson(event, symbols); })
      .list("events", events, std::identity())
      .done();
}

std::string packed(const std::string& text) {
  uLongf size = compressBound(text.size());
  std::string bytes(size, '\0');
  if (compress(reinterpret_cast<Bytef*>(bytes.data()), &size, reinterpret_cast<const Bytef*>(text.data()),
               text.size()) != Z_OK) {
    throw Error("there is too little memory to compress the report's events");
  }
  bytes.resize(size);
  return absl::Base64Escape(bytes);
}

}  // namespace

std::vector<Stretch> stretchesAround(std::span<const Time> times, Time last, std::size_t mostEvents, const Past& past) {
  std::vector<Time> kept;
  std::vector<Stretch> widest;
  for (const Time time : times) {
    if (time <= past.horizon() || kept.size() == kMostTimes) continue;
    const Time leadIn = time < kBeforeAll + kLongestLeadIn ? kBeforeAll : time - kLongestLeadIn;
    kept.push_back(time);
    widest.push_back({std::max(leadIn, past.horizon()), time + std::clamp<Duration>(last - time, 0, kLongestSequel)});
  }
  const std::vector<Instant> instants = instantsIn(widest, past);
  std::vector<Stretch> stretches;
  for (std::size_t i = 0; i < kept.size() && stretches.size() < kMostStretches; ++i) {
    const auto holdsIt = [&](const Stretch& stretch) { return stretch.after < kept[i] && kept[i] <= stretch.to; };
    if (std::ranges::any_of(stretches, holdsIt)) continue;
    const bool isLast = stretches.size() + 1 == kMostStretches || i + 1 == kept.size();
    if (const auto found = narrowed(widest[i], kept[i], isLast ? mostEvents : mostEvents / 2, instants)) {
      stretches.push_back(found->stretch);
      mostEvents -= found->events;
    }
  }
  return merged(std::move(stretches));
}

std::string stretchJson(Stretch stretch, const Past& past, const Symbols& symbols) {
  std::string contents;
  past.visit(stretch.after,
             [&](Cursor& cursor) { contents = contentsJson(cursor, stretch.to, cursor.symbolsOr(symbols)); });
  return JsonObject()
      .time("after", stretch.after == kBeforeAll ? std::nullopt : std::optional(stretch.after))
      .time("to", stretch.to)
      .text("packed", packed(contents))
      .done();
}

}  // namespace termos
