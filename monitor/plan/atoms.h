#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plan/formula.h"

namespace termos {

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
  bool readsPosition = false;
};

/// A configuration is a conjunction of atoms.
struct Atom {
  enum class Kind : std::uint8_t {
    Link,
    NoLink,
    Fact,       ///< Fact `fact` is true of `role`, or has the value of `variable`.
    Absent,     ///< `role` is not present.
    Predicate,  ///< `formula` is true: what no other kind covers.
  };

  Kind kind = Kind::Fact;
  Role role = 0;
  Role other = 0;
  std::vector<NameId> labels;  ///< None means any.
  std::optional<Variable> variable;
  std::uint32_t fact = 0;
  Formula formula;
  Reads reads;
  /// The roles that must be bound to test it. For a Predicate, also those that give its variables their values.
  RoleSet roles = 0;
  /// The topology knows since when it has held. Otherwise only a stored match can know.
  bool dated = true;

  bool isPair() const { return kind == Kind::Link || kind == Kind::NoLink; }
};

using AtomId = std::uint32_t;

/// The first fact is always presence.
inline constexpr std::uint32_t kPresence = 0;

/// A scenario's configurations, taken apart. Equal atoms are one atom.
struct Atoms {
  std::vector<FactPlan> facts;
  std::vector<Atom> atoms;
  std::vector<std::vector<AtomId>> ofStage;  ///< Sorted.
  std::vector<RoleSet> binders;              ///< By configuration variable: the roles of the atom that binds it.
  std::string identity;                      ///< The same only for the same atoms in the same stages.
};

Atoms compileAtoms(const Scenario& scenario, Symbols& symbols);

}  // namespace termos
