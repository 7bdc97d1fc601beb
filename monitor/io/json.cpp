#include "io/json.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "io/text.h"

namespace termos {
namespace {

bool standsForItself(char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; }

void appendEscaped(std::string& out, std::string_view text) {
  while (!text.empty()) {
    const char32_t character = takeCharacter(text);
    if (isControl(character)) {
      out += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(character));
      continue;
    }
    if (character == '"' || character == '\\') out += '\\';
    appendCharacter(out, character);
  }
}

template <typename Number>
void appendNumber(std::string& out, Number number) {
  std::array<char, 32> digits{};
  const char* end = std::to_chars(digits.begin(), digits.end(), number).ptr;
  out.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

void appendReal(std::string& out, double real) {
  const std::size_t first = out.size();
  appendNumber(out, real);
  if (out.find_first_of(".e", first) == std::string::npos) out += ".0";
}

void appendPosition(std::string& out, const Position& position) {
  appendNumber(out += ",\"x\":", position.x);
  appendNumber(out += ",\"y\":", position.y);
  if (position.z != 0) appendNumber(out += ",\"z\":", position.z);
}

void appendFields(std::string& out, const Event& event, const Symbols& symbols) {
  const bool attributes = event.kind == EventKind::Position || event.kind == EventKind::Node;
  bool first = true;
  for (const Field& field : event.fields) {
    if (isRepeatedKey(field, event, symbols)) continue;
    out += !std::exchange(first, false) ? "," : attributes ? ",\"attrs\":{" : ",\"fields\":{";
    appendJsonString(out, symbols.name(field.name));
    appendJsonValue(out += ':', field.value);
  }
  if (!first) out += '}';
}

}  // namespace

void appendJsonString(std::string& out, std::string_view text) {
  out += '"';
  if (std::ranges::all_of(text, standsForItself)) {
    out += text;
  } else {
    appendEscaped(out, text);
  }
  out += '"';
}

std::string jsonString(std::string_view text) {
  std::string out;
  appendJsonString(out, text);
  return out;
}

void appendJsonValue(std::string& out, Value value) {
  switch (value.kind()) {
    case Value::Kind::Missing:
      out += "null";
      break;
    case Value::Kind::Boolean:
      out += value.asBoolean() ? "true" : "false";
      break;
    case Value::Kind::Integer:
      appendNumber(out, value.asInteger());
      break;
    case Value::Kind::Real:
      appendReal(out, value.asReal());
      break;
    case Value::Kind::Duration:
      appendSeconds(out, value.asDuration());
      break;
    case Value::Kind::Text:
      appendJsonString(out, value.asText());
      break;
    case Value::Kind::Set:
      appendJsonList(out, "[]", value.asSet(), [&](Value member) { appendJsonValue(out, member); });
      break;
  }
}

void appendJsonEvent(std::string& out, const Event& event, const Symbols& symbols) {
  const bool step = isStepEvent(event.kind);
  const bool row = changesRow(event.kind) || event.kind == EventKind::RowUpdate;
  appendSeconds(out += "{\"t\":", event.time);
  appendJsonString(out += ",\"event\":", spelling(event.kind));
  if (event.node != NodeId::None) appendJsonValue(out += ",\"node\":", symbols.node(event.node));
  if (event.kind == EventKind::Position) appendPosition(out, event.position);
  if (step || row || event.kind == EventKind::Update) appendJsonString(out += ",\"name\":", symbols.name(event.name));
  if (row) appendJsonValue(out += ",\"key\":", event.id);
  if (step && !event.id.isMissing()) appendJsonValue(out += ",\"id\":", event.id);
  if (event.peer != NodeId::None) appendJsonValue(out += ",\"peer\":", symbols.node(event.peer));
  if (event.kind == EventKind::Link) appendJsonString(out += ",\"label\":", symbols.name(event.name));
  appendFields(out, event, symbols);
  out += '}';
}

}  // namespace termos
