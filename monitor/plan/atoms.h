#pragma once

// Takes configurations apart into atoms, and finds the index that serves each.
//
// A `where` is split into its conjuncts. One that names a single role becomes a fact: GraphSeq keeps its value for
// every node, and knows since when it has held. One that relates roles stays a predicate, to be evaluated for each
// candidate. If it is an equality or a bound on a distance it also gives look-ups, which find the few candidates for
// one role once the others are bound.
//
// Roles that are only far apart have no few candidates. They are treated as `a -/- b` is, with a link range of their
// own.

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "plan/formula.h"

namespace termos {

using FactId = std::uint32_t;
using AtomId = std::uint32_t;

/// The first fact is always presence.
inline constexpr FactId kPresence = 0;

/// Something about one node, which GraphSeq keeps up to date for every node.
struct FactPlan {
  enum class Kind : std::uint8_t {
    Presence,   ///< True while the node is present.
    Filter,     ///< True while it is present and `formula` is true with the node in `role`.
    Attribute,  ///< The value of `attribute`.
  };

  Kind kind = Kind::Presence;
  Role role = 0;
  Formula formula;
  NameId attribute = NameId::None;
  Reads reads;  ///< What it reads, and what its guards do.
  /// For a filter that reads other nodes: the cheap filters that its role must pass wherever it must pass this one.
  /// For a node that fails one, this one is false without being evaluated.
  std::vector<FactId> guards;

  /// Whether it names no role, and so is the same for every node.
  bool isOfAll() const { return kind == Kind::Filter && reads.roles == 0; }
};

/// A way to find the only nodes in `role` for which a predicate can be true.
struct Lookup {
  enum class Kind : std::uint8_t {
    Named,      ///< The node whose id is `probe`.
    SameValue,  ///< Those whose `fact` equals `probe`.
    Near,       ///< Those near the node in `other`: within what `probe` gives for the node in `probeRole`.
  };

  Kind kind = Kind::Named;
  Role role = 0;
  Formula probe;
  FactId fact = 0;
  Role other = 0;
  Role probeRole = 0;
};

/// A configuration is a conjunction of atoms.
struct Atom {
  enum class Kind : std::uint8_t {
    Link,
    NoLink,
    Fact,       ///< Fact `fact` is true of `role`, or has the value of `variable`.
    Absent,     ///< `role` is not present.
    Row,        ///< `role` has a row in `table` that fits `terms`.
    Predicate,  ///< `formula` is true: what no other kind covers. `role` is the lowest of `roles`.
  };
  /// What a row's key or field must equal: a role, a variable or a constant. A key may be any formula.
  struct Term {
    NameId field = NameId::None;  ///< None for the key.
    Formula value;
  };

  Kind kind = Kind::Fact;
  AtomId id = 0;
  Role role = 0;
  Role other = 0;
  std::vector<NameId> labels;  ///< None means any.
  std::optional<Variable> variable;
  FactId fact = 0;
  Formula formula;  ///< Of a Predicate, or of a Fact that is a filter.
  Reads reads;
  /// The roles that must be bound to test it. For a Predicate, also those that give its variables their values.
  RoleSet roles = 0;
  /// The state knows since when it has held. Otherwise only a stored match can know.
  bool dated = true;
  /// Each can be used once all of `roles` but its own are bound.
  std::vector<Lookup> lookups;
  NameId table = NameId::None;
  std::vector<Term> terms;  ///< The key comes first. If it is computed, `reads` has what that reads.

  bool hasComputedKey() const {
    const Expression::Kind key = terms.front().value.kind;
    return key != Expression::Kind::Constant && key != Expression::Kind::RoleId && key != Expression::Kind::Variable;
  }
  /// Whether it is a Predicate whose answers are kept, each until something that it read changes.
  bool isRemembered() const { return kind == Kind::Predicate && reads.network(); }
  bool isPair() const { return kind == Kind::Link || kind == Kind::NoLink; }
};

/// A scenario's configurations, taken apart. Equal atoms are one atom.
struct Atoms {
  std::vector<FactPlan> facts;
  std::vector<Atom> atoms;                   ///< In the order of the text.
  std::vector<std::vector<AtomId>> ofStage;  ///< By stage: its atoms, sorted.
  std::vector<RoleSet> binders;              ///< By configuration variable: the roles of the atom that binds it.
  std::optional<Variable> keyVariable;       ///< The first that a row's key gives. Matches of one node differ in it.
  std::optional<double> range;       ///< If the links of the atoms are not the file's, but stand for this distance.
  std::string identity;              ///< The same only for the same atoms in the same stages.
  std::deque<Expression> conjuncts;  ///< The formulas' constants point into these.
};

Atoms compileAtoms(const Scenario& scenario, Symbols& symbols);

}  // namespace termos
