#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/json.h"

namespace termos {

/// Writes one JSON object, member by member, with RapidJSON.
class JsonObject {
 public:
  JsonObject();
  JsonObject(JsonObject&& other) noexcept;
  ~JsonObject();

  /// A value that is JSON already.
  JsonObject& json(std::string_view key, std::string_view json);
  JsonObject& text(std::string_view key, std::string_view text) { return json(key, jsonString(text)); }
  JsonObject& flag(std::string_view key, bool flag);
  JsonObject& number(std::string_view key, std::signed_integral auto number) { return signedNumber(key, number); }
  JsonObject& number(std::string_view key, std::unsigned_integral auto number) { return place(key, number); }
  /// A place in a list, or null for none.
  JsonObject& place(std::string_view key, std::optional<std::uint64_t> place);
  /// As text, because JavaScript's numbers would lose its last digits.
  JsonObject& time(std::string_view key, std::optional<Time> time) {
    return time ? text(key, formatSeconds(*time)) : place(key, std::nullopt);
  }
  /// `toJson` gives each item's JSON.
  JsonObject& list(std::string_view key, const auto& items, const auto& toJson) {
    beginList(key);
    for (const auto& item : items) add(toJson(item));
    return endList();
  }

  std::string done();

 private:
  struct Writer;

  JsonObject& signedNumber(std::string_view key, std::int64_t number);
  void beginList(std::string_view key);
  void add(std::string_view json);
  JsonObject& endList();

  std::unique_ptr<Writer> writer_;
};

}  // namespace termos
