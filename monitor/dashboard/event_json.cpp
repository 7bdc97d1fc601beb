#include "dashboard/event_json.h"

#include <fmt/core.h>

#include "io/json.h"
#include "io/text.h"

namespace termos {

// A report has tens of thousands of these, so they are appended to one string and not built with JsonObject.
std::string eventJson(const Event& event, const Symbols& symbols) {
  constexpr std::size_t kLongestValue = 1000;
  std::string out;
  const auto add = [&](std::string_view key, std::string_view text) { appendJsonString(out += key, text); };
  const auto brief = [](Value value) { return shortened(formatValue(value), kLongestValue); };
  add(R"({"kind":)", spelling(event.kind));
  add(R"(,"node":)", formatNodeId(symbols.node(event.node)));
  if (event.peer != NodeId::None) add(R"(,"peer":)", formatNodeId(symbols.node(event.peer)));
  const bool ofRow = changesRow(event.kind) || event.kind == EventKind::RowUpdate;
  if (isStepEvent(event.kind) || ofRow || event.kind == EventKind::Link || event.kind == EventKind::Update) {
    add(R"(,"name":)", symbols.name(event.name));
  }
  if (ofRow) add(R"(,"key":)", brief(event.id));
  if (isStepEvent(event.kind) && !event.id.isMissing()) add(R"(,"id":)", formatValue(event.id));
  if (event.kind == EventKind::Position) {
    add(R"(,"position":)", fmt::format("{}, {}, {}", event.position.x, event.position.y, event.position.z));
  }
  out += R"(,"fields":[)";
  for (const Field& field : event.fields) {
    if (isRepeatedKey(field, event, symbols)) continue;
    add(out.back() == '[' ? R"({"name":)" : R"(,{"name":)", symbols.name(field.name));
    add(R"(,"value":)", brief(field.value));
    out += '}';
  }
  return out + "]}";
}

std::string timedEventJson(const Event& event, const Symbols& symbols) {
  return fmt::format(R"({{"t":"{}","event":{}}})", formatSeconds(event.time), eventJson(event, symbols));
}

}  // namespace termos
