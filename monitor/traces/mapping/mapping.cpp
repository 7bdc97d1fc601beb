#include "traces/mapping/mapping.h"

#include <algorithm>

#include "traces/parsing/words.h"

namespace termos {

bool TextPattern::isConstant() const {
  return std::ranges::none_of(parts, [](const Part& part) { return part.input.has_value(); });
}

bool Mapping::givesOnlySends() const {
  bool sends = false;
  for (const MappingRule& rule : rules) {
    for (const TextPattern& choice : rule[EventPart::Event].choices) {
      if (!choice.isConstant() || eventKindNamed(choice.written) == EventKind::Receive) return false;
      sends = sends || eventKindNamed(choice.written) == EventKind::Send;
    }
  }
  return sends;
}

bool Mapping::tellsPresence() const {
  const auto tells = [](std::string_view word) {
    return termos::tellsPresence(eventKindNamed(word).value_or(EventKind::Tick));
  };
  return std::ranges::any_of(rules, [&](const MappingRule& rule) {
    const MappedValue& event = rule[EventPart::Event];
    return std::ranges::any_of(event.choices, tells, &TextPattern::written) ||
           std::ranges::any_of(event.values, [&](const auto& entry) { return tells(entry.second); });
  });
}

std::optional<EventKind> eventKindNamed(std::string_view word) {
  for (std::size_t i = 0; i <= indexOf(EventKind::Erase); ++i) {
    if (equalIgnoringCase(word, spelling(static_cast<EventKind>(i)))) return static_cast<EventKind>(i);
  }
  return std::nullopt;
}

std::vector<EventPart> partsNeededBy(EventKind kind) {
  using enum EventPart;
  if (kind == EventKind::Tick) return {Time};
  if (kind == EventKind::Link || kind == EventKind::Unlink) return {Time, Node, Peer};
  if (changesRow(kind)) return {Time, Node, Name, Key};
  if (isStepEvent(kind)) return {Time, Node, Name};
  return {Time, Node};
}

}  // namespace termos
