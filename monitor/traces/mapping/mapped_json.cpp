#include <absl/container/flat_hash_set.h>
#include <simdjson.h>

#include "traces/mapping/mapped_source.h"
#include "traces/mapping/readers.h"

namespace termos {
namespace {

/// In a JSON text sequence (RFC 7464), such as a qlog, this byte comes before each object.
std::string_view withoutRecordSeparator(std::string_view line) {
  return line.starts_with('\x1e') ? trimmed(line.substr(1)) : line;
}

/// Finds a mapping's inputs in a JSON object. An input is a path: "packet.src", "position.0".
class JsonPaths {
 public:
  explicit JsonPaths(const Mapping& mapping) {
    for (std::size_t i = kBuiltInInputs; i < mapping.inputs.size(); ++i) {
      const std::string& path = mapping.inputs[i].name;
      inputs_.emplace(path, i);
      for (std::size_t dot = 0; (dot = path.find('.', dot + 1)) != std::string::npos;)
        ways_.insert(path.substr(0, dot));
    }
  }

  /// The line is followed by Input::kPadding readable bytes. Throws Error.
  void read(std::string_view line, Texts& record) {
    lists_.reset();
    path_.clear();
    try {
      simdjson::ondemand::document document = parser_.iterate(line.data(), line.size(), line.size() + Input::kPadding);
      readObject(document.get_object(), record);
      if (document.current_location().error() == simdjson::SUCCESS) throw Error("more follows the object on its line");
    } catch (const simdjson::simdjson_error& error) {
      if (error.error() == simdjson::UTF8_ERROR) throw Error("the line is not UTF-8; save the file in that encoding");
      throw Error(line.ends_with('}') ? "not valid JSON"
                                      : "the object does not end with its line: the file is cut short, or `jq -c` must "
                                        "put each object on a line of its own");
    }
  }

 private:
  using Json = simdjson::ondemand::value;
  using Type = simdjson::ondemand::json_type;

  void readObject(simdjson::ondemand::object object, Texts& record) {
    for (simdjson::ondemand::field field : object) {
      const std::string_view key = field.unescaped_key();
      readMember(key, field.value(), record);
    }
  }

  /// Gives the text of a plain value.
  std::string_view readMember(std::string_view key, Json value, Texts& record, bool isWanted = false) {
    const std::size_t before = path_.size();
    path_.append(before > 0 ? "." : "").append(key);
    const auto input = inputs_.find(path_);
    std::string_view text;
    if (isWanted || input != inputs_.end() || ways_.contains(path_)) {
      const Type type = value.type();
      const bool goesOn = input != inputs_.end() || ways_.contains(path_);
      if (type == Type::object && goesOn) readObject(value.get_object(), record);
      if (type == Type::string) text = value.get_string();
      if (type == Type::number || type == Type::boolean) text = markedAsNumber(plainTokenOf(value));
      const std::string_view list = type == Type::array && goesOn ? readList(value.get_array(), record) : "";
      if (input != inputs_.end()) record[input->second] = type == Type::array ? list : text;
    }
    path_.resize(before);
    return text;
  }

  /// As written, so that a time loses no digit.
  static std::string_view plainTokenOf(Json& value) {
    const std::string_view token = trimmed(value.raw_json_token());
    if (token != "true" && token != "false" && !isNumber(token)) throw simdjson::simdjson_error(simdjson::NUMBER_ERROR);
    return token;
  }

  /// Without quotes, 1e3 is no code.
  std::string_view markedAsNumber(std::string_view token) {
    return isCodeWithE(token) ? lists_.copy(std::string(token).insert(token.find_first_of("eE") + 1, "+")) : token;
  }

  /// Empty unless all its members are plain values.
  std::string_view readList(simdjson::ondemand::array list, Texts& record) {
    std::string members(1, kMemberMark);
    bool plain = true;
    std::size_t place = 0;
    for (Json member : list) {
      const std::string_view text = readMember(std::to_string(place++), member, record, true);
      plain = plain && !text.empty();
      members.append(text).push_back(kMemberMark);
    }
    return plain ? lists_.copy(members) : "";
  }

  simdjson::ondemand::parser parser_;
  absl::flat_hash_map<std::string, std::size_t> inputs_;
  absl::flat_hash_set<std::string> ways_;  ///< The paths that lead to inputs.
  std::string path_;
  Arena lists_;
};

class MappedJsonReader final : public MappedSource<LineSource> {
 public:
  using MappedSource::MappedSource;

 private:
  void readLine(std::string_view line) override {
    line = withoutRecordSeparator(line);
    if (line.empty()) return;
    Texts& record = newRecord(line, {lineNumber()});
    if (!std::exchange(begun_, true) && (line == "[" || line.starts_with("[{"))) {
      throw Error("this is a JSON list, not one object on each line; `jq -c '.[]'` converts it");
    }
    if (!line.starts_with('{')) return noteUnmatched();
    paths_.read(line, record);
    takeRecord();
  }

  void endLines() override { endRecords("line"); }

  JsonPaths paths_{mapping()};
  bool begun_ = false;
};

}  // namespace

bool fitsJsonMapping(std::string_view head, const Mapping& /*mapping*/) {
  return std::ranges::any_of(
      firstLines(head), [](std::string_view line) { return withoutRecordSeparator(trimmed(line)).starts_with('{'); });
}

std::unique_ptr<EventSource> readMappedJson(std::unique_ptr<Input> input, Symbols& symbols,
                                            const TraceOptions& options) {
  return std::make_unique<MappedJsonReader>(MappedJsonReader::Setup{options.mapping, symbols}, std::move(input),
                                            options);
}

}  // namespace termos
