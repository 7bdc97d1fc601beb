#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "language/scenario.h"

namespace termos {

/// What one or more constraints ask of a pair of roles.
struct LinkDemand {
  bool linked = false;
  std::set<std::string> labels;  ///< None means any.

  friend bool operator==(const LinkDemand&, const LinkDemand&) = default;
};

/// What is asked by both. Empty if they contradict each other.
std::optional<LinkDemand> combine(const LinkDemand& first, const LinkDemand& second);

/// A configuration in a form that does not depend on the order or the direction of its constraints.
struct Picture {
  explicit Picture(const Configuration& configuration);

  /// Null if the pair is free.
  const LinkDemand* between(Role first, Role second) const;
  bool isAbsent(Role role) const;
  bool sameAs(const Picture& other) const;

  RoleSet absent = 0;
  std::map<std::pair<Role, Role>, LinkDemand> links;  ///< The lower role first.
  /// Its patterns, rows, `where`s and label variables, by a text that is the same for equal ones.
  std::map<std::string, const Constraint*> conditions;
  std::vector<const Constraint*> contradictions;  ///< Link constraints that contradict earlier ones.
  bool sound = true;                              ///< No part of it has been refused.
};

/// By the configurations' numbers.
std::vector<Picture> picturesOf(const Scenario& scenario);

/// The same for expressions that differ only in how they are spelt.
std::string keyOf(const Expression& expression);

/// The scenario's changes, leaving out those between two configurations that an earlier one also lies between.
std::vector<const Statement*> distinctChanges(const Scenario& scenario);

}  // namespace termos
