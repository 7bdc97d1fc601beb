#pragma once

#include <compare>
#include <span>
#include <string>
#include <vector>

#include "language/scenario.h"

namespace termos {

/// An attribute or a table. The two have separate names.
struct StateName {
  std::string name;
  bool isTable = false;

  /// "attribute" or "table".
  const char* noun() const { return isTable ? "table" : "attribute"; }

  friend auto operator<=>(const StateName&, const StateName&) = default;
};

/// The `on` rules of the scenario's file.
inline std::span<const StateRule> rulesOf(const Scenario& scenario) {
  return scenario.rules ? std::span<const StateRule>(*scenario.rules) : std::span<const StateRule>();
}

/// The rule's table, or its attributes.
inline std::vector<StateName> namesWrittenBy(const StateRule& rule) {
  if (rule.key) return {{rule.key->name, true}};
  std::vector<StateName> names;
  names.reserve(rule.values.size());
  for (const Pattern& value : rule.values) names.push_back({value.name, false});
  return names;
}

}  // namespace termos
