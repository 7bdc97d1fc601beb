#pragma once

#include <optional>
#include <string>

#include "lab/file/scope.h"
#include "lab/file/settings.h"
#include "traces/mapping/toml_reading.h"

namespace termos::lab {

/// Throws Error with the node's file and line, or with "--set" if it came from there.
[[noreturn]] void refuseAt(const toml::node& node, std::string_view why);
std::string placeOfSetting(const toml::node& node);

/// Typed reads of one table of a lab file. Any value may be written as text with `{variables}` in it.
class Section {
 public:
  /// `keys` stand between spaces. Any other key is refused. A missing table counts as an empty one.
  Section(const toml::node* table, std::string_view name, std::string_view keys, const Scope& scope);

  const toml::node* get(std::string_view key) const { return table_.get(key); }
  bool has(std::string_view key) const { return table_.contains(key); }

  std::optional<std::string> text(std::string_view key) const;
  /// A list, or one text with commas.
  Words list(std::string_view key) const;
  /// A list whose items stay whole.
  Words words(std::string_view key) const;
  /// Each is "a-b", with this separator, or ["a", "b"].
  std::vector<Pair> pairs(std::string_view key, char separator) const;
  std::optional<double> number(std::string_view key, double least, double most) const;
  std::optional<std::size_t> count(std::string_view key, std::size_t least, std::size_t most) const;
  std::optional<Duration> seconds(std::string_view key, double least = 0) const;
  std::optional<bool> flag(std::string_view key) const;
  /// A number, true, false or text, whichever it spells.
  OwnedValue value(const toml::node& node, std::string_view key) const;

 private:
  std::string textAt(const toml::node& node, std::string_view key) const;

  const toml::table& table_;
  const Scope& scope_;
};

/// A `[variables]` table.
Variables variablesIn(const toml::node* table);

}  // namespace termos::lab
