#include "io/json_object.h"

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

namespace termos {

struct JsonObject::Writer {
  /// Text is spelt by jsonString. RapidJSON would pass on bytes that are not UTF-8, and some controls of a terminal.
  auto& member(std::string_view key) {
    const std::string spelt = jsonString(key);
    json.RawValue(spelt.data(), spelt.size(), rapidjson::kStringType);
    return json;
  }

  rapidjson::StringBuffer text;
  rapidjson::Writer<rapidjson::StringBuffer> json{text};
};

JsonObject::JsonObject() : writer_(std::make_unique<Writer>()) { writer_->json.StartObject(); }
JsonObject::JsonObject(JsonObject&& other) noexcept = default;
JsonObject::~JsonObject() = default;

JsonObject& JsonObject::json(std::string_view key, std::string_view json) {
  writer_->member(key);
  add(json);
  return *this;
}

JsonObject& JsonObject::flag(std::string_view key, bool flag) {
  writer_->member(key).Bool(flag);
  return *this;
}

JsonObject& JsonObject::signedNumber(std::string_view key, std::int64_t number) {
  writer_->member(key).Int64(number);
  return *this;
}

JsonObject& JsonObject::place(std::string_view key, std::optional<std::uint64_t> place) {
  auto& json = writer_->member(key);
  place ? json.Uint64(*place) : json.Null();
  return *this;
}

void JsonObject::beginList(std::string_view key) { writer_->member(key).StartArray(); }

void JsonObject::add(std::string_view json) {
  writer_->json.RawValue(json.data(), json.size(), rapidjson::kObjectType);
}

JsonObject& JsonObject::endList() {
  writer_->json.EndArray();
  return *this;
}

std::string JsonObject::done() {
  writer_->json.EndObject();
  return {writer_->text.GetString(), writer_->text.GetSize()};
}

}  // namespace termos
