#pragma once

// The shapes of condition that an index can serve. The planner builds on them, and lint says where none applies.

#include <optional>
#include <vector>

#include "language/scenario.h"

namespace termos {

/// The parts of a `where`, or of a pattern whose value is no variable, that must all be true for it to be.
///
/// `and` evaluates its right side only if the left is true, but a configuration does not hold either way when a part
/// is false or an error. So the parts may be tested apart, in any order. `not (a or b)` gives `not a` and `not b`.
std::vector<Expression> conjunctsOf(const Constraint& constraint);

/// Whether it is just a role or a variable, so that a row can give it its value.
bool isUnknown(const Expression& expression);
/// Whether the constraint is a Row that relates its role to other roles or to variables. Its conjuncts then leave out
/// what the row itself can tell: that it exists, and has these and constant values. Any other Row is all conjuncts.
bool relatesByRow(const Constraint& constraint);

RoleSet rolesNamedBy(const Expression& expression);

/// `distance(a, b) < bound`, or `<=`, where the bound is a constant or follows from the attributes of `a`.
struct Nearness {
  Role a = 0;
  Role b = 0;
  const Expression* bound = nullptr;
  std::optional<double> metres;  ///< If the bound is a constant: the longest distance that is near.
};
std::optional<Nearness> nearnessIn(const Expression& conjunct);

/// `distance(a, b) > metres`. For `>=` it has the next lower number.
struct Farness {
  Role a = 0;
  Role b = 0;
  double metres = 0;
};
std::optional<Farness> farnessIn(const Expression& conjunct);

/// Nearly all pairs are far apart, so to follow them takes links between those that are not. This gives their range,
/// if only farness relates the roles of the first configuration, and the configurations have no other use for links.
std::optional<double> impliedRange(const Scenario& scenario);

/// `key = probe`, where the key is the id or an attribute of `role`, and the probe can be computed without that role.
struct Equality {
  Role role = 0;
  const Expression* key = nullptr;
  const Expression* probe = nullptr;
};
/// One for each side that can be the key.
std::vector<Equality> equalitiesIn(const Expression& conjunct);

/// A comparison of the network's state with a value that a run has fixed, as in `a.speed > m.limit`, or with a constant
/// if more follows.
struct Threshold {
  const Expression* state = nullptr;
  Operation operation = Operation::Equal;  ///< With the state on its left.
  const Expression* level = nullptr;
};
/// If the condition begins with one, so that it is false for as long as that is.
std::optional<Threshold> thresholdIn(const Expression& condition);

/// How an event's `where` begins: first with parts that read only that event, then perhaps with `key = value`, where
/// the key reads only the event and the run knows the value beforehand.
struct Sieve {
  std::vector<const Expression*> ofEvent;
  const Expression* key = nullptr;
  const Expression* value = nullptr;
};
/// Empty if the `where` might not be reached for an evaluation error in a pattern.
Sieve sieveOf(const EventForm& form);

/// Whether it reads a table, a path or the set of all nodes.
bool readsNetwork(const Expression& expression);
/// Whether it reads one of those, an attribute, a position or a link.
bool readsState(const Expression& expression);
/// Whether it reads a variable or an event, which may differ from run to run.
bool readsRun(const Expression& expression);

}  // namespace termos
