// RapidJSON lets bytes that are not UTF-8 through, so a buffer that has them gets the language's own diagnostic. Only
// its reader is used, since the tree of its last release does not compile with today's compilers.

#include "lsp/message.h"

#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <vector>

#include "io/json_object.h"

namespace termos::lsp {

/// Files each part under its pointer.
// NOLINTBEGIN(readability-identifier-naming): RapidJSON fixes these names.
class Message::Reader : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Reader> {
 public:
  explicit Reader(std::map<std::string, Part>& parts) : parts_(parts) {}

  bool Default() { return add({}); }
  bool Bool(bool truth) { return add(truth); }
  bool Int(int number) { return Int64(number); }
  bool Uint(unsigned number) { return Int64(number); }
  bool Uint64(std::uint64_t number) {
    return number <= INT64_MAX ? Int64(static_cast<std::int64_t>(number)) : Default();
  }
  bool Int64(std::int64_t number) { return add(number); }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) { return add(std::string(text, size)); }
  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    key_.assign(text, size);
    return true;
  }
  bool StartObject() { return enter({}); }
  bool StartArray() { return enter(List()); }
  bool EndObject(rapidjson::SizeType /*size*/) { return leave(); }
  bool EndArray(rapidjson::SizeType /*size*/) { return leave(); }

 private:
  /// No part that the server reads has a longer pointer, so what lies deeper is not kept.
  static constexpr std::size_t kLongestPointer = 200;
  using Entry = std::map<std::string, Part>::value_type;

  Entry* file(Part part) {
    std::string pointer;
    if (!open_.empty()) {
      if (open_.back() == nullptr) return nullptr;
      auto& [outer, container] = *open_.back();
      List* list = std::get_if<List>(&container);
      pointer = outer + '/' + (list != nullptr ? std::to_string(list->length++) : key_);
    }
    if (pointer.size() > kLongestPointer) return nullptr;
    const auto [entry, isNew] = parts_.emplace(std::move(pointer), std::move(part));
    return isNew ? &*entry : nullptr;
  }
  bool add(Part part) {
    file(std::move(part));
    return true;
  }
  bool enter(Part container) {
    open_.push_back(file(std::move(container)));
    return true;
  }
  bool leave() {
    open_.pop_back();
    return true;
  }

  std::map<std::string, Part>& parts_;
  std::vector<Entry*> open_;  ///< The objects and lists around the next part. Null for one that is not kept.
  std::string key_;
};
// NOLINTEND(readability-identifier-naming)

Message::Message(std::string_view json) {
  rapidjson::MemoryStream bytes(json.data(), json.size());
  Reader reader(parts_);
  isJson_ = !rapidjson::Reader().Parse<rapidjson::kParseIterativeFlag>(bytes, reader).IsError();
  if (!isJson_) parts_.clear();
}

template <typename Kind>
std::optional<Kind> Message::at(const std::string& pointer) const {
  const auto entry = parts_.find(pointer);
  const Kind* part = entry != parts_.end() ? std::get_if<Kind>(&entry->second) : nullptr;
  return part != nullptr ? std::optional(*part) : std::nullopt;
}

std::optional<std::string> Message::text(const std::string& pointer) const { return at<std::string>(pointer); }

std::optional<std::int64_t> Message::integer(const std::string& pointer) const { return at<std::int64_t>(pointer); }

std::size_t Message::length(const std::string& pointer) const { return at<List>(pointer).value_or(List()).length; }

bool Message::isTrue(const std::string& pointer) const { return at<bool>(pointer) == true; }

bool Message::has(const std::string& pointer) const { return parts_.contains(pointer); }

std::optional<std::string> Message::id() const {
  if (const std::optional<std::int64_t> number = integer("/id")) return std::to_string(*number);
  if (const std::optional<std::string> name = text("/id")) return jsonString(*name);
  return std::nullopt;
}

}  // namespace termos::lsp
