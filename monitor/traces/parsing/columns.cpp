#include "traces/parsing/columns.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "io/text.h"
#include "traces/line_source.h"
#include "traces/parsing/dates.h"
#include "traces/parsing/words.h"

namespace termos {
namespace {

constexpr std::string_view kRoles = "id t date x y z lon lat a b start end duration state";
/// The units that a heading may name, other than those of time.
constexpr std::string_view kUnits =
    "m km cm mm ft mi metres meters feet miles deg degrees rad radians utc gmt wgs84 mps kmh kph mph knots";

/// A heading's words, in lower case. A capital after a small letter begins a word too.
std::vector<std::string> wordsOfName(std::string_view name) {
  std::vector<std::string> words;
  bool inWord = false;
  bool afterSmall = false;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    const bool letter = absl::ascii_isalnum(byte) || !absl::ascii_isascii(byte);
    if (letter && (!inWord || (afterSmall && absl::ascii_isupper(byte)))) words.emplace_back();
    if (letter) words.back() += absl::ascii_tolower(byte);
    inWord = letter;
    afterSmall = absl::ascii_islower(byte);
  }
  return words;
}

std::optional<std::size_t> place(std::string_view column, std::span<const std::string> names) {
  auto found = std::ranges::find(names, column);
  if (found == names.end()) {
    found = std::ranges::find_if(names, [&](const std::string& name) {
      return absl::EqualsIgnoreCase(name, {column.data(), column.size()});
    });
  }
  const std::int64_t number = parseInteger(column).value_or(found - names.begin() + 1);
  if (column.empty() || number < 1 || number > std::ssize(names)) return std::nullopt;
  return number - 1;
}

}  // namespace

Heading parseHeading(std::string_view name) {
  const std::size_t bracket = std::min(name.find_first_of("(["), name.size());
  std::vector<std::string> words = wordsOfName(name.substr(0, bracket));
  Heading heading{.words = wordsOfName(name)};
  for (const std::string& word : wordsOfName(name.substr(bracket))) heading.unit += word;
  if (heading.unit.empty() && words.size() > 1 && (isAmong(words.back(), kUnits) || parseTimeUnit(words.back()))) {
    heading.unit = words.back();
    words.pop_back();
    if (words.size() > 1 && words.back() == "in") words.pop_back();
  }
  for (const std::string& word : words) heading.key += word;
  return heading;
}

std::optional<Duration> Heading::timeUnit() const {
  if (const std::optional<Duration> plain = parseTimeUnit(unit)) return plain;
  if (words.size() == 1) return key.size() > 1 ? parseTimeUnit(key) : std::nullopt;
  for (std::size_t i = 1; i < words.size(); ++i) {
    std::optional<Duration> found;
    if (isAmong(words[i], "since from after of elapsed utc")) found = parseTimeUnit(words[i - 1]);
    if (isAmong(words[i - 1], "in unix epoch utc")) found = parseTimeUnit(words[i]);
    if (found) return found;
  }
  return std::nullopt;
}

bool ColumnRole::isUsual(std::string_view heading) const { return isAmong(parseHeading(heading).key, usual); }

bool ColumnRole::isKnown(std::string_view heading) const {
  const std::string key = parseHeading(heading).key;
  return isAmong(key, usual) || isAmong(key, rare);
}

ColumnChoice::ColumnChoice(std::string_view flag) {
  for (const std::string_view part : wordsOf(flag, ",")) {
    const std::size_t equals = part.find('=');
    std::string_view role = trimmed(part.substr(0, equals));
    if (role == "time") role = "t";
    if (role == "node") role = "id";
    if (equals == std::string_view::npos || !isAmong(role, kRoles)) {
      refuseText("each part of --columns", part,
                 fmt::format("ROLE=COLUMN, such as id=bus,t=3 (the roles: {})", kRoles));
    }
    chosen_[std::string(role)] = trimmed(part.substr(equals + 1));
  }
}

bool ColumnChoice::allByNumber() const {
  return !chosen_.empty() && std::ranges::all_of(chosen_, [](const auto& choice) {
    return choice.second.empty() || parseInteger(choice.second);
  });
}

std::vector<std::size_t> ColumnChoice::candidates(const ColumnRole& role, std::span<const std::string> names) const {
  std::vector<std::size_t> found;
  if (const auto choice = chosen_.find(role.name); choice != chosen_.end()) {
    if (const auto column = place(choice->second, names)) found.push_back(*column);
    return found;
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto taken = [&](const auto& choice) { return place(choice.second, names) == i; };
    if (role.isKnown(names[i]) && std::ranges::none_of(chosen_, taken)) found.push_back(i);
  }
  const auto isRare = [&](std::size_t column) { return !role.isUsual(names[column]); };
  if (!std::ranges::all_of(found, isRare)) std::erase_if(found, isRare);
  return found;
}

std::optional<std::size_t> ColumnChoice::find(const ColumnRole& role, std::span<const std::string> names) const {
  const std::vector<std::size_t> found = candidates(role, names);
  if (found.size() == 1) return found.front();
  if (found.size() > 1) {
    std::string choices;
    for (const std::size_t column : found) {
      const std::string& name = names[column];
      const bool plain = std::ranges::count(names, name) == 1 && name.find_first_of(" ,()[]#") == std::string::npos;
      choices += fmt::format("{}--columns {}={}", choices.empty() ? "" : " or ", role.name,
                             plain ? name : fmt::format("{} (\"{}\")", column + 1, name));
    }
    throw Error(
        fmt::format("several columns could be the {}; choose with {}", role.name == "t" ? "time" : role.name, choices));
  }
  const auto choice = chosen_.find(role.name);
  if (choice == chosen_.end() || choice->second.empty()) return std::nullopt;
  throw Error(
      fmt::format("--columns {}={}: there is no such column among {}", role.name, choice->second, listColumns(names)));
}

std::string listColumns(std::span<const std::string> names) {
  std::string list;
  for (const std::string& name : names) list += fmt::format("{}\"{}\"", list.empty() ? "" : ", ", name);
  return shortened(printable(list), 300);
}

}  // namespace termos
