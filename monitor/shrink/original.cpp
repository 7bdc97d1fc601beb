#include "shrink/original.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <fmt/core.h>
#include <simdjson.h>

#include "core/error.h"
#include "io/input.h"

namespace termos::shrink {
namespace {

namespace json = simdjson::ondemand;

std::string contentsOf(const std::string& path) {
  Input input(path);
  while (input.read(Input::kPatience) != Input::Arrival::End) {
  }
  return std::string(input.bytes());
}

/// As it is written, without the spaces after it.
std::string_view tokenOf(json::value value) {
  const std::string_view token = value.raw_json_token();
  return token.substr(0, token.find_last_not_of(" \t") + 1);
}

/// Text without its quotes, so that node 7 and node "7" are one.
std::string wordOf(json::value value) {
  if (value.type() == json::json_type::string) return std::string(value.get_string().value());
  const std::string_view token = tokenOf(value);
  return token == "null" ? "" : std::string(token);
}

EventKind kindNamed(std::string_view word) {
  for (std::size_t i = 0; i <= indexOf(EventKind::Erase); ++i) {
    if (spelling(static_cast<EventKind>(i)) == word) return static_cast<EventKind>(i);
  }
  return EventKind::Action;
}

Line lineOf(json::parser& parser, std::string_view text) {
  const simdjson::padded_string padded(text);
  json::document document = parser.iterate(padded);
  Line line;
  for (json::field field : document.get_object()) {
    const std::string_view key = field.unescaped_key();
    if (key == "t") {
      const std::string_view token = tokenOf(field.value());
      const auto place = static_cast<std::size_t>(token.data() - padded.data());
      line.beforeTime = text.substr(0, place);
      line.afterTime = text.substr(place + token.size());
      line.time = parseTime(token).value_or(0);
    }
    if (key == "event") line.kind = kindNamed(wordOf(field.value()));
    if (key == "node") line.node = wordOf(field.value());
    if (key == "peer") line.peer = wordOf(field.value());
    if (key == "label") line.label = wordOf(field.value());
    if (key == "attrs") line.hasAttributes = true;
  }
  return line;
}

}  // namespace

Original readEvents(const std::string& path) {
  const std::string contents = contentsOf(path);
  Original original;
  json::parser parser;
  for (absl::string_view text : absl::StrSplit(absl::StripPrefix(contents, "\xEF\xBB\xBF"), absl::ByAnyChar("\r\n"))) {
    text = absl::StripAsciiWhitespace(text);
    if (text.empty()) continue;
    try {
      original.lines.push_back(lineOf(parser, {text.data(), text.size()}));
    } catch (const simdjson::simdjson_error& error) {
      throw Error(fmt::format("{}: not JSON Lines: {}", path, error.what()));
    }
  }
  if (original.lines.empty()) throw Error(path + ": it has no events");
  original.end = original.lines.back().time;
  original.endsWithTick = original.lines.back().kind == EventKind::Tick;
  if (original.endsWithTick) original.lines.pop_back();
  return original;
}

Original readLines(const std::string& path) {
  const std::string contents = contentsOf(path);
  if (contents.empty()) throw Error(path + ": it is empty");
  if (contents.find('\0') != std::string::npos) {
    throw Error(path +
                ": it has no lines of text to leave out; to shrink its events, name an output that ends in .jsonl");
  }
  Original original{.timed = false};
  for (const absl::string_view text : absl::StrSplit(absl::StripSuffix(contents, "\n"), '\n')) {
    original.lines.push_back({.beforeTime = std::string(text)});
  }
  return original;
}

}  // namespace termos::shrink
