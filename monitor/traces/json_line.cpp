#include "traces/json_line.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <charconv>

#include "core/arena.h"
#include "core/error.h"
#include "io/input.h"
#include "io/text.h"

namespace termos {
namespace {

namespace json = simdjson::ondemand;

static_assert(Input::kPadding >= simdjson::SIMDJSON_PADDING);

bool isBlank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

std::string_view tokenOf(json::value& value) {
  std::string_view token = value.raw_json_token();
  while (!token.empty() && isBlank(token.back())) token.remove_suffix(1);
  return token;
}

/// Where the JSON string that begins at `first` ends, or has its first escape.
const char* plainEnd(const char* first) {
  while (*first != '"' && *first != '\\') ++first;
  return first;
}

std::string_view keyOf(json::field& field) {
  const char* first = field.key().raw();
  const char* end = plainEnd(first);
  return *end == '"' ? std::string_view(first, end) : field.unescaped_key().value();
}

std::string_view textOf(json::value& value, std::string_view token) {
  const char* end = plainEnd(token.data() + 1);
  if (*end != '"') return value.get_string().value();
  value.get_raw_json_string().value();
  return {token.data() + 1, end};
}

Value numberOf(json::value& value, std::string_view token) {
  std::int64_t integer = 0;
  const auto [end, error] = std::from_chars(token.begin(), token.end(), integer);
  if (end != token.end()) return Value::real(value.get_double().value());
  // Rounding an id or a hash that needs more than 64 bits would make it equal to others.
  if (error != std::errc()) return Value::text(token);
  const std::string_view digits = token.substr(token.front() == '-' ? 1 : 0);
  if (digits.size() > 1 && digits.front() == '0') throw simdjson::simdjson_error(simdjson::NUMBER_ERROR);
  return Value::integer(integer);
}

/// Missing for null, a list or an object.
Value scalarOf(json::value& value, std::string_view token) {
  if (token.empty()) throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
  switch (token.front()) {
    case '"':
      return Value::text(textOf(value, token));
    case 't':
    case 'f':
      return Value::boolean(value.get_bool().value());
    case '[':
    case '{':
      return {};
    default:
      return token == "null" ? Value() : numberOf(value, token);
  }
}

[[gnu::noinline]] std::string explain(simdjson::error_code error, std::string_view line, std::string_view key) {
  if (error == simdjson::UTF8_ERROR) return "the line is not UTF-8; save the file in that encoding";
  if (line.starts_with('[')) return "this is a JSON list, not one event on each line; `jq -c '.[]'` converts it";
  if (!line.starts_with('{')) return fmt::format("expected an event as a JSON object, not: {}", shortened(line, 40));
  if (line.ends_with("},")) return "a comma follows the event; JSON Lines has none between lines";
  if (!line.ends_with('}')) return "the event does not end with its line: the file is cut short, or not JSON Lines";
  if (error == simdjson::UNCLOSED_STRING) return "not valid JSON: a string is not closed";
  if (error == simdjson::UNESCAPED_CHARS) return "not valid JSON: a string holds a tab or other control character";
  if (key.empty()) return "not valid JSON: expected a key in double quotes, then a colon";
  if (error == simdjson::NUMBER_ERROR || error == simdjson::INCORRECT_TYPE || error == simdjson::STRING_ERROR) {
    return fmt::format("not valid JSON: \"{}\" holds no text, finite number, true, false or null", shortened(key, 40));
  }
  return fmt::format("not valid JSON, at or after \"{}\"", shortened(key, 40));
}

}  // namespace

class JsonLineParser::Implementation {
 public:
  // Flattened so that simdjson's iterators stay in registers: copying them through memory took a third of the time.
  [[gnu::flatten]] const JsonLine& parse(std::string_view line) {
    for (JsonLine::Entry* entry : filled_) *entry = {};
    filled_.clear();
    clear(line_.fields);
    clear(line_.attrs);
    sets_.reset();
    key_ = {};
    try {
      json::document document = parser_.iterate(line.data(), line.size(), line.size() + Input::kPadding);
      for (json::field field : document.get_object()) read(field);
      if (document.current_location().error() == simdjson::SUCCESS) {
        throw Error("more follows the event on its line; each event needs a line of its own, ended by LF or CRLF");
      }
    } catch (const simdjson::simdjson_error& error) {
      throw Error(explain(error.error(), line, key_));
    }
    return line_;
  }

 private:
  static void clear(JsonLine::Object& object) {
    object.members.clear();
    object.other = {};
  }

  JsonLine::Entry* entryFor(std::string_view key) {
    JsonLine::Entries& entries = line_.entries;
    if (key == "t") return &entries.t;
    if (key == "event") return &entries.event;
    if (key == "node") return &entries.node;
    if (key == "peer") return &entries.peer;
    if (key == "name") return &entries.name;
    if (key == "id") return &entries.id;
    if (key == "x") return &entries.x;
    if (key == "y") return &entries.y;
    if (key == "z") return &entries.z;
    if (key == "key") return &entries.key;
    return key == "label" ? &entries.label : nullptr;
  }

  void read(json::field& field) {
    key_ = keyOf(field);
    json::value& value = field.value();
    const std::string_view token = tokenOf(value);
    if (JsonLine::Entry* entry = entryFor(key_)) {
      filled_.push_back(entry);
      *entry = {valueOf(value, token), token == "null" ? std::string_view() : token};
    } else if (key_ == "fields") {
      readObject(value, token, line_.fields);
    } else if (key_ == "attrs") {
      readObject(value, token, line_.attrs);
    }
  }

  void readObject(json::value& value, std::string_view token, JsonLine::Object& object) {
    clear(object);
    if (!token.starts_with('{')) {
      if (token != "null") object.other = token;
      return;
    }
    for (json::field field : value.get_object()) {
      key_ = keyOf(field);
      object.members.push_back({key_, valueOf(field.value(), tokenOf(field.value()))});
    }
  }

  Value valueOf(json::value& value, std::string_view token) {
    return token.starts_with('[') ? setOf(value) : scalarOf(value, token);
  }

  /// Missing unless every member is a plain value.
  [[gnu::noinline]] Value setOf(json::value list) {
    members_.clear();
    for (json::value member : list.get_array()) members_.push_back(scalarOf(member, tokenOf(member)));
    if (std::ranges::any_of(members_, &Value::isMissing)) return {};
    const std::span<Value> room = sets_.allocate<Value>(members_.size());
    std::ranges::uninitialized_copy(members_, room);
    return Value::set(room);
  }

  json::parser parser_;
  JsonLine line_;
  std::vector<JsonLine::Entry*> filled_;
  std::string_view key_;  ///< The last one read, for errors.
  std::vector<Value> members_;
  Arena sets_;
};

JsonLineParser::JsonLineParser() : implementation_(std::make_unique<Implementation>()) {}

JsonLineParser::~JsonLineParser() = default;

const JsonLine& JsonLineParser::parse(std::string_view line) { return implementation_->parse(line); }

}  // namespace termos
