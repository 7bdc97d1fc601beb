#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/symbols.h"
#include "language/scenario.h"

namespace termos {

/// Interns names as one file means them.
///
/// What a file's `on` rules write, and its `link` table, are its own. They get private names, which no input can spell,
/// so that all files can share one state.
class Names {
 public:
  Names(const Scenario& scenario, Symbols& symbols) : scenario_(scenario), symbols_(symbols) {}

  /// Of a message, a field or a link label.
  NameId word(std::string_view name) { return symbols_.internName(name); }
  NameId attribute(std::string_view name);
  NameId table(std::string_view name);

  /// The fields that the file adds to the table's rows or, with no table, the attributes that it adds to.
  std::vector<std::string> totals(std::optional<std::string_view> table) const;
  /// Differs between files whose private names do.
  std::string owner() const;

  Symbols& symbols() { return symbols_; }
  /// The name as the file writes it.
  static std::string_view plain(std::string_view name) { return name.substr(0, name.find(kPrivate)); }

 private:
  /// No UTF-8 has this byte.
  static constexpr char kPrivate = '\xff';

  std::span<const StateRule> rules() const {
    return scenario_.rules ? std::span(*scenario_.rules) : std::span<const StateRule>();
  }

  const Scenario& scenario_;
  Symbols& symbols_;
};

}  // namespace termos
