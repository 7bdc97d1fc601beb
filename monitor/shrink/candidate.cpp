#include "shrink/candidate.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/text.h"

namespace termos::shrink {

Candidate::Candidate(const Original& whole) : original(&whole), end(whole.end) {
  for (std::size_t number = 0; number < whole.lines.size(); ++number) {
    events.push_back({number, whole.lines[number].time});
  }
}

std::set<std::string> Candidate::nodes() const {
  std::set<std::string> names;
  for (const Kept& event : events) names.insert({line(event).node, line(event).peer});
  names.erase("");
  return names;
}

Size Candidate::size() const {
  const auto changes = std::ranges::count_if(events, [&](const Kept& event) { return event.time > start(); });
  return {events.size(), nodes().size(), static_cast<std::size_t>(changes), end - start()};
}

std::string Candidate::text() const {
  std::string out;
  for (const Kept& event : events) {
    out += line(event).beforeTime;
    if (original->timed) appendSeconds(out, event.time);
    out.append(line(event).afterTime).push_back('\n');
  }
  // Without this, leaving out the last event would also end the run sooner.
  if (original->endsWithTick || (!events.empty() && end > events.back().time)) {
    out += fmt::format("{{\"t\":{},\"event\":\"tick\"}}\n", formatSeconds(end));
  }
  return out;
}

std::string describe(const Candidate& candidate) {
  const Size size = candidate.size();
  if (!candidate.original->timed) return counted(size.events, "line");
  return fmt::format("{}, {} ({} after the start), {} s", counted(size.nodes, "node"), counted(size.events, "event"),
                     withCommas(size.changes), formatSeconds(size.length));
}

}  // namespace termos::shrink
