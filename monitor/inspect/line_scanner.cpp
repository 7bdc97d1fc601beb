#include "inspect/line_scanner.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.h"
#include "io/input.h"
#include "io/json.h"
#include "io/text.h"
#include "traces/json_line.h"

namespace termos {
namespace {

constexpr std::string_view kNoBreakSpace = "\u00a0";

std::size_t blankAtFront(std::string_view text) {
  if (text.starts_with(kNoBreakSpace)) return kNoBreakSpace.size();
  return !text.empty() && absl::ascii_isspace(static_cast<unsigned char>(text.front())) ? 1 : 0;
}

std::size_t bareLength(std::string_view text) {
  constexpr std::string_view kSigns = "()[],=\"";
  if (text.starts_with('#')) return 0;
  std::size_t length = 0;
  while (length < text.size() && kSigns.find(text[length]) == kSigns.npos && blankAtFront(text.substr(length)) == 0) {
    ++length;
  }
  return length;
}

std::size_t quotedLength(std::string_view text) {
  for (std::size_t i = 1; i < text.size(); i += text[i] == '\\' ? 2 : 1) {
    if (text[i] == '"') return i + 1;
  }
  throw Error("a text is not closed: a \" is missing");
}

/// Taken as a bare word, such a text would silently keep its quotes.
bool hasOtherQuotes(std::string_view word) {
  constexpr std::array<std::string_view, 5> kQuotes = {"'", "‘", "“", "”", "„"};
  return std::ranges::any_of(kQuotes, [&](std::string_view quote) { return word.starts_with(quote); });
}

/// The JSON of a bare word that is not text. Digits with a leading zero, such as 007, are text, as in a trace.
std::optional<std::string> jsonUnlessText(std::string_view word) {
  if (word == "true" || word == "false" || word == "null") return std::string(word);
  double number = 0;
  if (word.find_first_not_of("0123456789+-.eE") != word.npos || !absl::SimpleAtod(std::string(word), &number)) {
    return std::nullopt;
  }
  if (word.starts_with('+')) word.remove_prefix(1);
  if (word.find_first_of(".eE") == word.npos) {
    const std::string_view digits = word.substr(word.starts_with('-') ? 1 : 0);
    return digits.size() > 1 && digits.front() == '0' ? std::nullopt : std::optional(std::string(word));
  }
  if (!std::isfinite(number)) return std::nullopt;
  std::string json;
  appendJsonValue(json, Value::real(number));
  return json;
}

/// By the reader of traces, so that a value means the same here as there.
OwnedValue valueOfJson(std::string_view json) {
  std::string line = fmt::format("{{\"id\":{}}}", json);
  const std::size_t length = line.size();
  line.append(Input::kPadding, ' ');
  try {
    JsonLineParser parser;
    return OwnedValue(parser.parse(std::string_view(line).substr(0, length)).entries.id.value);
  } catch (const Error&) {
    throw Error(fmt::format("cannot read {}: a text is UTF-8, and writes a backslash as \\\\", shortened(json, 40)));
  }
}

}  // namespace

void LineScanner::skipBlanks() {
  while (const std::size_t blank = blankAtFront(rest_)) rest_.remove_prefix(blank);
}

void LineScanner::advance(std::size_t count) {
  rest_.remove_prefix(count);
  skipBlanks();
}

std::string_view LineScanner::peekWord() const { return rest_.substr(0, bareLength(rest_)); }

bool LineScanner::take(char sign) {
  if (!rest_.starts_with(sign)) return false;
  advance(1);
  return true;
}

bool LineScanner::takeKeyword(std::string_view keyword) {
  if (peekWord() != keyword) return false;
  advance(keyword.size());
  return true;
}

void LineScanner::expect(char sign) {
  if (!take(sign)) refuse(fmt::format("`{}`", sign));
}

void LineScanner::expectEnd() const {
  if (!atEnd()) refuse("the end of the line");
}

void LineScanner::refuse(std::string_view wanted) const {
  if (atEnd()) throw Error(fmt::format("expected {}, but the line ends", wanted));
  throw Error(fmt::format("expected {}, not `{}`", wanted, shortened(rest_, 40)));
}

std::string_view LineScanner::word(std::string_view wanted) {
  const std::string_view found = rest_.starts_with('"') ? rest_.substr(0, quotedLength(rest_)) : peekWord();
  if (found.empty()) refuse(wanted);
  if (hasOtherQuotes(found)) refuse("straight double quotes around a text");
  advance(found.size());
  return found;
}

std::string LineScanner::text(std::string_view wanted) {
  const std::string_view found = word(wanted);
  if (found.starts_with('"')) return formatNodeId(*valueOfJson(found));
  if (printable(found) != found) throw Error("the line is not UTF-8, or holds a control character");
  return std::string(found);
}

std::string LineScanner::valueJson() {
  const auto member = [this] {
    const std::optional<std::string> json = jsonUnlessText(peekWord());
    const std::string found = text("a value");
    return json.value_or(jsonString(found));
  };
  if (!take('[')) return member();
  std::string json = "[";
  while (!take(']')) {
    if (json.size() > 1 && !take(',')) refuse("`,` or `]`");
    json += (json.size() > 1 ? "," : "") + member();
  }
  return json + ']';
}

OwnedValue LineScanner::value() { return valueOfJson(valueJson()); }

Time LineScanner::time() {
  const std::optional<TypedTime> typed = parseTypedTime(peekWord());
  if (!typed) refuse("a time, such as 1.5 or 500ms");
  advance(peekWord().size());
  if (rest_.starts_with(',') && rest_.size() > 1 && absl::ascii_isdigit(static_cast<unsigned char>(rest_[1]))) {
    throw Error("a time has a decimal point, not a comma");
  }
  return typed->time;
}

void LineScanner::skipToComment() {
  while (!atEnd()) advance(rest_.starts_with('"') ? quotedLength(rest_) : std::max<std::size_t>(bareLength(rest_), 1));
}

std::string LineScanner::restAsText() {
  const std::string_view all = rest_;
  if (all.starts_with('"') && LineScanner(all.substr(quotedLength(all))).atEnd()) return text("a text");
  if (hasOtherQuotes(all)) refuse("straight double quotes around a text");
  skipToComment();
  std::string found(all.substr(0, all.size() - rest_.size()));
  absl::StripTrailingAsciiWhitespace(&found);
  return found;
}

std::string asWord(std::string_view text) {
  std::string quoted = jsonString(text);
  const bool bare = !text.empty() && bareLength(text) == text.size() && quoted.size() == text.size() + 2 &&
                    !hasOtherQuotes(text) && printable(text) == text;
  return bare ? std::string(text) : quoted;
}

std::string asWords(Value value) {
  if (value.kind() == Value::Kind::Text && !jsonUnlessText(value.asText())) return asWord(value.asText());
  std::string out;
  if (value.kind() != Value::Kind::Set) {
    appendJsonValue(out, value);
    return out;
  }
  for (const Value& member : value.asSet()) out += (out.empty() ? "" : ", ") + asWords(member);
  return '[' + out + ']';
}

}  // namespace termos
