#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/time.h"

namespace termos {

/// A column's heading without its spelling: "Vehicle ID" is `vehicleid`, "Time (ms)" and "time_ms" are `time` in `ms`.
struct Heading {
  std::string key;
  std::string unit;
  std::vector<std::string> words;  ///< All of them, in lower case.

  /// The unit of time that it names, even within its words: "ms_since_boot", "Time (Unix ms)".
  std::optional<Duration> timeUnit() const;
};

Heading parseHeading(std::string_view name);

/// What a column can be for.
struct ColumnRole {
  std::string_view name;   ///< As --columns spells it.
  std::string_view usual;  ///< The keys of its usual headings, between spaces.
  std::string_view rare;   ///< Those that count only if no column has a usual one.

  bool isUsual(std::string_view heading) const;
  bool isKnown(std::string_view heading) const;
};

/// What --columns says: ROLE=COLUMN,… where a column is a heading, a number from 1, or nothing if there is none.
class ColumnChoice {
 public:
  /// Throws Error.
  explicit ColumnChoice(std::string_view flag);

  bool has(std::string_view role) const { return chosen_.contains(role); }
  /// Whether there are choices, all by number, as a table without a header needs.
  bool allByNumber() const;

  /// The chosen column, or else all that have a usual heading and are not chosen for something else.
  std::vector<std::size_t> candidates(const ColumnRole& role, std::span<const std::string> names) const;
  /// Throws Error if the chosen column is not there, or if several fit.
  std::optional<std::size_t> find(const ColumnRole& role, std::span<const std::string> names) const;

 private:
  std::map<std::string, std::string, std::less<>> chosen_;
};

/// "a", "b", "c", for messages.
std::string listColumns(std::span<const std::string> names);

}  // namespace termos
