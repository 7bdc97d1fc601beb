#include "dashboard/event_search.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <tuple>

#include "core/error.h"
#include "core/kept_event.h"
#include "dashboard/event_json.h"
#include "io/json_object.h"

namespace termos {
namespace {

constexpr Duration kLongestFlight = 5 * kSecond;

bool isWritten(Value value, const std::string& text) {
  if (value.isMissing()) return false;
  if (formatValue(value) == text || (value.kind() == Value::Kind::Text && value.asText() == text)) return true;
  return value.kind() == Value::Kind::Set &&
         std::ranges::any_of(value.asSet(), [&](Value member) { return isWritten(member, text); });
}

bool allows(const std::vector<std::string>& list, std::string_view word) {
  return list.empty() || std::ranges::find(list, word) != list.end();
}

/// Is shown all events in order, since it remembers the sends that had the filter's values.
class Sieve {
 public:
  Sieve(const PageFilter& filter, const Symbols& symbols) : filter_(filter), symbols_(symbols) {}

  bool passes(const Event& event) {
    if (event.kind == EventKind::Tick) return false;
    const bool wanted = allows(filter_.kinds, spelling(event.kind)) && isNamed(event) && isAtNodes(event);
    if (filter_.values.empty() || (!wanted && event.kind != EventKind::Send)) return wanted;
    const bool fits = std::ranges::all_of(filter_.values, [&](const auto& value) { return has(event, value); });
    if ((event.kind != EventKind::Send && event.kind != EventKind::Receive) || event.id.isMissing()) return fits;
    const std::string id = formatValue(event.id);
    if (event.kind == EventKind::Receive) return fits || sends_.contains(Message(event.name, id, event.peer));
    for (const NodeId sender : {event.node, NodeId::None}) {
      // An id may be used again.
      sends_.erase(Message(event.name, id, sender));
      if (fits) sends_.emplace(event.name, id, sender);
    }
    return wanted && fits;
  }

 private:
  /// Name, id and sender, since nodes may count their ids apart. A receive that names no peer finds it under None.
  using Message = std::tuple<NameId, std::string, NodeId>;

  bool isNamed(const Event& event) const {
    const auto isMeant = [&](const std::string& word) {
      return word == spelling(event.kind) || (event.name != NameId::None && word == symbols_.name(event.name));
    };
    return (filter_.words.empty() || std::ranges::any_of(filter_.words, isMeant)) &&
           std::ranges::none_of(filter_.unwanted, isMeant);
  }

  bool isAtNodes(const Event& event) const {
    const auto isListed = [&](NodeId node) { return allows(filter_.nodes, formatNodeId(symbols_.node(node))); };
    const bool ofLink = event.kind == EventKind::Link || event.kind == EventKind::Unlink;
    return filter_.nodes.empty() || isListed(event.node) || (ofLink && isListed(event.peer));
  }

  bool has(const Event& event, const std::pair<std::string, std::string>& value) const {
    const std::string& name = value.first;
    const std::string& text = value.second;
    const auto isMeant = [&](std::string_view candidate) {
      const auto names = absl::StrSplit(name, '|');
      const absl::string_view sought(candidate.data(), candidate.size());
      return name == "*" || name == candidate || std::find(names.begin(), names.end(), sought) != names.end();
    };
    const bool byId = changesRow(event.kind) ? isMeant("key") : isStepEvent(event.kind) && isMeant("#");
    return (byId && isWritten(event.id, text)) || std::ranges::any_of(event.fields, [&](const Field& field) {
             return isMeant(symbols_.name(field.name)) && isWritten(field.value, text);
           });
  }

  const PageFilter& filter_;
  const Symbols& symbols_;
  absl::flat_hash_set<Message> sends_;
};

}  // namespace

std::string eventsJson(const EventQuery& query, const Past& past, const Symbols& symbols) {
  const Time horizon = past.horizon();
  const bool forgotten = horizon > justBefore(query.from);
  const std::string lack = fmt::format("events up to t={} are no longer kept", formatSeconds(horizon));
  if (forgotten && query.to <= horizon) throw Error(lack);
  // The send that gives a receive its values may come before the stretch.
  const Duration leadIn = query.filter.values.empty() ? 0 : kLongestFlight;
  const Time start = query.from < kBeforeAll + leadIn ? kBeforeAll : query.from - leadIn;
  Cursor cursor = past.cursorAt(std::max(justBefore(start), horizon));
  const Symbols& names = cursor.symbolsOr(symbols);
  Sieve sieve(query.filter, names);
  std::deque<KeptEvent> kept;
  std::size_t earlier = 0;
  std::size_t following = 0;
  for (auto instant = cursor.nextInstant(query.to); !instant.empty(); instant = cursor.nextInstant(query.to)) {
    for (const Event& event : instant) {
      if (!sieve.passes(event) || event.time < query.from) continue;
      if (event.time > query.around && ++following > query.after) continue;
      kept.emplace_back(event);
      if (following > 0 || kept.size() <= query.before) continue;
      kept.pop_front();
      ++earlier;
    }
  }
  return JsonObject()
      .list("events", kept, [&](const KeptEvent& event) { return timedEventJson(*event, names); })
      .number("earlier", earlier)
      .number("later", following - std::min(following, query.after))
      .text("lack", forgotten ? lack : "")
      .done();
}

std::string factsJson(Time time, const PageFilter& filter, const Past& past, const Symbols& symbols) {
  constexpr std::size_t kMostFacts = 20'000;
  std::vector<std::string> facts;
  std::size_t found = 0;
  past.visit(time, [&](Cursor& cursor) {
    const Symbols& names = cursor.symbolsOr(symbols);
    Sieve sieve(filter, names);
    const Nodes& nodes = cursor.state().nodes();
    const Batch snapshot = cursor.state().snapshot(time);
    for (const Event& event : snapshot.events) {
      if (!nodes.isPresent(nodes.find(event.node)) || !sieve.passes(event)) continue;
      if (++found <= kMostFacts) facts.push_back(eventJson(event, names));
    }
  });
  return JsonObject().list("facts", facts, std::identity()).number("leftOut", found - facts.size()).done();
}

}  // namespace termos
