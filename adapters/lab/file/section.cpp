#include "lab/file/section.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "io/text.h"
#include "traces/mapping/records.h"

namespace termos::lab {

std::string placeOfSetting(const toml::node& node) {
  return node.source().path ? mapping_file::placeOf(node) : "--set";
}

void refuseAt(const toml::node& node, std::string_view why) {
  throw Error(fmt::format("{}: {}", placeOfSetting(node), why));
}

Section::Section(const toml::node* table, std::string_view name, std::string_view keys, const Scope& scope)
    : table_(mapping_file::tableIn(table, name)), scope_(scope) {
  const Texts known = wordsOf(keys);
  mapping_file::checkKeys(table_, Words(known.begin(), known.end()));
}

std::string Section::textAt(const toml::node& node, std::string_view key) const {
  const std::string written = mapping_file::textIn(node, key);
  try {
    return scope_.fill(written);
  } catch (const Error& error) {
    refuseAt(node, error.what());
  }
}

std::optional<std::string> Section::text(std::string_view key) const {
  return has(key) ? std::optional(textAt(*get(key), key)) : std::nullopt;
}

Words Section::words(std::string_view key) const {
  Words items;
  for (const toml::node* item : mapping_file::itemsIn(get(key))) items.push_back(textAt(*item, key));
  return items;
}

Words Section::list(std::string_view key) const {
  if (!has(key) || get(key)->is_array()) return words(key);
  const std::string whole = textAt(*get(key), key);
  Words items;
  for (const std::string_view item : wordsOf(whole, ",")) items.emplace_back(trimmed(item));
  return items;
}

std::vector<Pair> Section::pairs(std::string_view key, char separator) const {
  std::vector<Pair> pairs;
  const auto add = [&](const toml::node& node, Words ends) {
    if (ends.size() != 2 || ends[0].empty() || ends[1].empty() || ends[0] == ends[1]) {
      refuseAt(node, fmt::format(R"({0} takes pairs of two different nodes, as in {0} = ["1{1}2", "2{1}3"], or )"
                                 R"({0} = [["a", "b"]] for ids with a {1} or a comma in them)",
                                 key, separator));
    }
    pairs.emplace_back(std::move(ends[0]), std::move(ends[1]));
  };
  for (const toml::node* item : mapping_file::itemsIn(get(key))) {
    if (item->is_array()) {
      Words ends;
      for (const toml::node& end : *item->as_array()) ends.push_back(textAt(end, key));
      add(*item, ends);
      continue;
    }
    const std::string whole = textAt(*item, key);
    for (const std::string_view pair : wordsOf(whole, ",")) {
      Words ends;
      for (const std::string_view end : wordsOf(pair, {&separator, 1})) ends.emplace_back(trimmed(end));
      add(*item, ends);
    }
  }
  return pairs;
}

std::optional<double> Section::number(std::string_view key, double least, double most) const {
  const std::optional<std::string> written = text(key);
  if (!written) return std::nullopt;
  const std::optional<double> number = parseNumber(*written);
  if (!number || *number < least || *number > most) {
    refuseAt(*get(key), fmt::format("{} must be a number from {} to {}, not \"{}\"", key, least, most, *written));
  }
  return number;
}

std::optional<std::size_t> Section::count(std::string_view key, std::size_t least, std::size_t most) const {
  const std::optional<double> given = number(key, static_cast<double>(least), static_cast<double>(most));
  if (!given) return std::nullopt;
  if (*given != std::trunc(*given)) refuseAt(*get(key), fmt::format("{} must be a whole number, not {}", key, *given));
  return static_cast<std::size_t>(*given);
}

std::optional<Duration> Section::seconds(std::string_view key, double least) const {
  const std::optional<double> given = number(key, least, kLongestSeconds);
  return given ? parseTime(fmt::to_string(*given)) : std::nullopt;
}

std::optional<bool> Section::flag(std::string_view key) const {
  const std::optional<std::string> written = text(key);
  if (!written) return std::nullopt;
  if (*written != "true" && *written != "false") refuseAt(*get(key), fmt::format("{} is true or false", key));
  return *written == "true";
}

OwnedValue Section::value(const toml::node& node, std::string_view key) const {
  return OwnedValue(plainValueOf(textAt(node, key)));
}

Variables variablesIn(const toml::node* table) {
  Variables variables;
  for (const auto& [name, value] : mapping_file::tableIn(table, "variables")) {
    if (!campaign::isPlaceholderName(name.str())) {
      refuseAt(value, "a variable's name begins with a letter, and has only letters, digits, _ and -");
    }
    variables.emplace(name.str(), mapping_file::textIn(value, name.str()));
  }
  return variables;
}

}  // namespace termos::lab
