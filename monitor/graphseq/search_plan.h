#pragma once

// Plans a search as a database plans a join. Roles are bound one level at a time, and each level draws its candidates
// from the narrowest source that the roles bound so far allow: a link, a look-up, or else all nodes that pass the
// role's own filters. Each condition is tested at the first level at which all its roles are bound.

#include <optional>
#include <vector>

#include "plan/sequence.h"

namespace termos {

/// Which state a condition is about: that before the current instant, that after it, or each of them.
enum class When : std::uint8_t { Before = 1, Now = 2, Both = 3 };

struct Condition {
  const Atom* atom = nullptr;
  When when = When::Now;
  bool negated = false;          ///< Never with Both.
  bool binds = false;            ///< The atom's variable gets its value here. Set by planSearch.
  std::vector<bool> bindsTerms;  ///< Likewise for each term of a Row.
};

/// Asks for the ways to bind more roles so that all conditions are met.
struct Query {
  RoleSet bound = 0;
  RoleSet target = 0;
  RoleSet given = 0;  ///< Target roles whose node the caller names; they only need checking.
  std::vector<bool> boundVariables;
  std::vector<Condition> conditions;
  /// An atom that this instant changed, for the search to start from.
  const Atom* seed = nullptr;
  /// With a Predicate as the seed: the role whose node this instant changed.
  Role seedRole = 0;

  void require(const Atom* atom, When when);
};

/// A truth table for the conditions on one pair that name no label. The pair was linked before or not, and is now or
/// not; bit `before + 2 * now` is set if that case meets them all.
using LinkTable = std::uint8_t;
inline constexpr LinkTable kAnyLink = 0b1111;

/// A condition that compares an attribute of a level's role with what the earlier roles give: `b.pos > a.pos + 5`. The
/// limit is computed once, and most candidates are then dropped in one pass.
struct Bound {
  NameId attribute = NameId::None;
  const Formula* limit = nullptr;
  bool isUpper = false;
  bool isStrict = false;
};

/// Binds one role, or both ends of a changed link.
struct Level {
  enum class Source : std::uint8_t {
    Members,        ///< The nodes that have all of `facts`; the fact with the fewest is walked.
    ChangedFact,    ///< Those for which the instant changed the one fact.
    SameVariable,   ///< Those for which `atom`, a fact, has the value of its variable.
    LookedUp,       ///< Those that `lookup` of `atom` gives.
    Neighbours,     ///< Those linked to the node in `other`.
    Given,          ///< The node that the caller names.
    ChangedLinks,   ///< Both ends of each changed link, for `role` and `other`.
    AffectedNodes,  ///< Those at which `atom`, a predicate, may have changed.
    // The rest may bind any number of roles and variables.
    Outdated,     ///< The questions whose answers to `atom`, a predicate, the instant dropped.
    ChangedRows,  ///< The rows of `atom`'s table that the instant wrote.
    OneRow,       ///< The row of `atom`, whose role and key are known.
    Rows,         ///< The rows of `atom` that have the `known` terms, at its role's node if that is bound.
  };

  Source source = Source::Members;
  Role role = 0;
  Role other = 0;
  std::vector<FactId> facts;  ///< Also for SameVariable and LookedUp, which walk the members if those are fewer.
  const Atom* atom = nullptr;
  const Lookup* lookup = nullptr;
  std::vector<Role> distinctFrom;
  /// The conditions on the link that led to the candidate, which is at hand. `onLink` has those that name labels.
  LinkTable table = kAnyLink;
  std::vector<Condition> onLink;
  /// For Neighbours: a second bound role, whose link to the candidate is tested in the same pass, as in a triangle.
  /// That pass also rules out its own node, so it is not in `distinctFrom`.
  std::optional<Role> third;
  LinkTable thirdTable = kAnyLink;
  /// For Neighbours: one of `conditions`, an attribute that must now equal a bound variable. Its keys sift out most
  /// peers.
  const Atom* sieve = nullptr;
  std::vector<Condition> conditions;
  std::vector<Bound> bounds;  ///< Those of `conditions` that have the shape.
  // For rows.
  Condition row;
  RoleSet bound = 0;  ///< Before this level.
  std::vector<const Atom::Term*> known;
};

struct SearchPlan {
  std::vector<Condition> conditions;  ///< About the roles that were bound already.
  std::vector<Level> levels;
  RoleSet target = 0;
};

/// Orders the roles, most selective first, and tests each condition as early as it can be tested.
SearchPlan planSearch(Query query);

}  // namespace termos
