#pragma once

// Verdicts and events come by the million, so their lines are appended to a string by hand. Through RapidJSON's Writer
// a verdict took 2.2 times the instructions, and an event 1.2 times. All other JSON is written with JsonObject.

#include <string>
#include <string_view>

#include "core/event.h"
#include "core/symbols.h"

namespace termos {

/// Always valid UTF-8, and free of control characters.
void appendJsonString(std::string& out, std::string_view text);
std::string jsonString(std::string_view text);

/// A real keeps its point, so that it reads back as one. A duration is its seconds, and a missing value null.
void appendJsonValue(std::string& out, Value value);

/// The engine keeps an updated row's key among the event's fields too, under no name. No output shows it there.
inline bool isRepeatedKey(const Field& field, const Event& event, const Symbols& symbols) {
  return event.kind == EventKind::RowUpdate && symbols.name(field.name).empty();
}

/// The event as a line of a JSON Lines trace has it, without the line end. An update is written in the same way.
void appendJsonEvent(std::string& out, const Event& event, const Symbols& symbols);

/// Calls `append` for each item, with commas between and the two `brackets` around.
template <typename Items, typename Append>
void appendJsonList(std::string& out, std::string_view brackets, const Items& items, Append append) {
  out += brackets.front();
  bool first = true;
  for (const auto& item : items) {
    if (!first) out += ',';
    first = false;
    append(item);
  }
  out += brackets.back();
}

}  // namespace termos
