#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/json.h"

namespace termos {

class JsonObject {
 public:
  JsonObject& json(std::string_view key, std::string_view json) {
    appendJsonString(out_ += out_.empty() ? '{' : ',', key);
    (out_ += ':') += json;
    return *this;
  }
  JsonObject& text(std::string_view key, std::string_view text) { return json(key, jsonString(text)); }
  JsonObject& flag(std::string_view key, bool flag) { return json(key, flag ? "true" : "false"); }
  JsonObject& number(std::string_view key, auto number) { return json(key, std::to_string(number)); }
  JsonObject& place(std::string_view key, std::optional<std::size_t> place) {
    return place ? number(key, *place) : json(key, "null");
  }
  /// As text, because JavaScript's numbers would lose its last digits.
  JsonObject& time(std::string_view key, std::optional<Time> time) {
    return time ? text(key, formatSeconds(*time)) : json(key, "null");
  }
  /// `toJson` gives each item's JSON.
  JsonObject& list(std::string_view key, const auto& items, const auto& toJson) {
    appendJsonList(json(key, "").out_, "[]", items, [&](const auto& item) { out_ += toJson(item); });
    return *this;
  }

  std::string done() { return out_.empty() ? "{}" : std::move(out_ += '}'); }

 private:
  std::string out_;
};

}  // namespace termos
