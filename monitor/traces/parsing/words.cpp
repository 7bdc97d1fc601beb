#include "traces/parsing/words.h"

#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>
#include <bitset>
#include <charconv>
#include <cmath>
#include <filesystem>

#include "core/error.h"
#include "io/text.h"
#include "traces/line_source.h"

namespace termos {
namespace {

std::string_view withoutPlus(std::string_view text) {
  return text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
}

bool isUtf8(std::string_view text) {
  while (!text.empty()) {
    const std::size_t before = text.size();
    if (static_cast<unsigned char>(text.front()) < 0x80) {
      text.remove_prefix(1);
    } else if (takeCharacter(text); before - text.size() == 1) {
      return false;
    }
  }
  return true;
}

}  // namespace

void splitWords(std::string_view line, Texts& words, std::string_view separators) {
  std::bitset<256> separates;
  for (const char c : separators) separates[static_cast<unsigned char>(c)] = true;
  words.clear();
  std::size_t first = 0;
  for (std::size_t i = 0; i <= line.size(); ++i) {
    if (i < line.size() && !separates[static_cast<unsigned char>(line[i])]) continue;
    if (i > first) words.emplace_back(line.data() + first, i - first);
    first = i + 1;
  }
}

Texts wordsOf(std::string_view line, std::string_view separators) {
  Texts words;
  splitWords(line, words, separators);
  return words;
}

std::string_view wholeLinesOf(std::string_view bytes) {
  if (bytes.size() < kHeadBytes) return bytes;
  const std::string_view head = bytes.substr(0, kHeadBytes);
  const std::size_t end = head.rfind(lineEndOf(head));
  const bool oneLine = end == std::string_view::npos || firstRows(head.substr(0, end)).empty();
  return head.substr(0, oneLine ? head.find_last_of(" \t") : end);
}

Texts firstLines(std::string_view head) {
  constexpr std::size_t kEnough = 1000;
  const char lineEnd = lineEndOf(head);
  Texts lines;
  while (!head.empty() && lines.size() < kEnough) {
    lines.push_back(head.substr(0, head.find(lineEnd)));
    head.remove_prefix(std::min(head.size(), lines.back().size() + 1));
  }
  return lines;
}

std::vector<Texts> firstRows(std::string_view head, std::string_view separators) {
  std::vector<Texts> rows;
  for (const std::string_view line : firstLines(head)) {
    Texts words = wordsOf(trimmed(line), separators);
    if (!words.empty() && !isComment(words.front())) rows.push_back(std::move(words));
  }
  return rows;
}

std::string xmlRootOf(std::string_view head) {
  std::string text(head.substr(0, kHeadBytes));
  std::erase(text, '\0');  // Of UTF-16.
  for (std::size_t tag = text.find('<'); tag != std::string::npos; tag = text.find('<', tag + 1)) {
    if (text.compare(tag, 4, "<!--") == 0) {
      tag = std::min(text.find("-->", tag), text.size());
    } else if (text[tag + 1] != '?' && text[tag + 1] != '!') {
      return text.substr(tag + 1, text.find_first_of(" \t\r\n/>", tag) - tag - 1);
    }
  }
  return "";
}

bool isAmong(std::string_view word, std::string_view words) {
  if (word.empty() || word.find(' ') != std::string_view::npos) return false;
  for (std::size_t first = words.find(word); first != std::string_view::npos; first = words.find(word, first + 1)) {
    const std::size_t end = first + word.size();
    if ((first == 0 || words[first - 1] == ' ') && (end == words.size() || words[end] == ' ')) return true;
  }
  return false;
}

bool equalIgnoringCase(std::string_view a, std::string_view b) {
  return absl::EqualsIgnoreCase({a.data(), a.size()}, {b.data(), b.size()});
}

bool isMissingCell(std::string_view cell) {
  return cell.empty() || std::ranges::any_of(std::array{"na", "n/a", "#n/a", "nan", "null", "none"},
                                             [&](const char* word) { return equalIgnoringCase(cell, word); });
}

std::string stemOf(std::string_view path) {
  std::filesystem::path name = path;
  if (name.extension() == ".gz") name = name.stem();
  return printable(name.stem().string());
}

bool isSpreadsheetError(std::string_view text) {
  return text.starts_with('#') &&
         isAmong(text.substr(0, text.find_first_of(" \t,;|")),
                 "#DIV/0! #N/A #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! #ERROR! #NV #WERT! #BEZUG! #ZAHL!");
}

bool isComment(std::string_view line) {
  return (line.starts_with('#') && !isSpreadsheetError(line)) || line.starts_with('%');
}

std::optional<double> parseNumber(std::string_view text) {
  text = withoutPlus(text);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::optional<std::int64_t> parseInteger(std::string_view text, int base) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return number;
}

void refuseText(std::string_view what, std::string_view text, std::string_view wanted) {
  if (text.empty()) throw Error(fmt::format("{} is missing; it must be {}", what, wanted));
  throw Error(fmt::format("{} must be {}, not \"{}\"", what, wanted, shortened(printable(text.substr(0, 200)), 40)));
}

double numberOf(std::string_view what, std::string_view text) {
  const std::optional<double> number = parseNumber(text);
  if (!number) refuseText(what, text, "a number");
  return *number;
}

std::int64_t integerOf(std::string_view what, std::string_view text, int base) {
  const std::optional<std::int64_t> number = parseInteger(text, base);
  if (!number) refuseText(what, text, "an integer");
  return *number;
}

Time secondsOf(std::string_view what, std::string_view text) {
  const std::optional<Time> time = parseTime(text);
  if (!time) refuseText(what, text, "a number of seconds, within 9,223,372,036 of 0");
  return *time;
}

Value textOf(std::string_view what, std::string_view text) {
  if (!isUtf8(text)) throw Error(fmt::format("{} is not UTF-8; save the file in that encoding", what));
  return Value::text(text);
}

std::string_view idOfCell(std::string_view what, std::string_view cell) {
  if (cell.empty()) refuseText(what, cell, "given in every row");
  if (isSpreadsheetError(cell)) throw Error(fmt::format("{} is {}, a spreadsheet's error", what, printable(cell)));
  return cell;
}

Value attributeOf(std::string_view what, std::string_view text) {
  const std::optional<double> number = parseNumber(text);
  const bool whole = number && text.find('.') == std::string_view::npos && text.find_first_of("eE") == text.npos;
  return number && !whole ? Value::real(*number) : textOf(what, whole ? withoutPlus(text) : text);
}

Duration durationOf(std::string_view flag, double seconds) {
  const std::optional<Duration> duration = parseTime(fmt::format("{}", seconds));
  if (duration.value_or(0) <= 0)
    refuseText(flag, fmt::format("{}", seconds), "from 0.000000001 to 9,223,372,036 seconds");
  return *duration;
}

}  // namespace termos
