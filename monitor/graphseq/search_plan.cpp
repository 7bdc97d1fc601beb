#include "graphseq/search_plan.h"

#include <algorithm>
#include <tuple>

#include "plan/roles.h"

namespace termos {
namespace {

using Source = Level::Source;

bool asksFor(const Condition& condition, Atom::Kind kind) { return condition.atom->kind == kind && !condition.negated; }

/// Conditions that can bind a variable go first, and the dearest last.
int rank(const Condition& condition) {
  if (condition.atom->kind == Atom::Kind::Predicate) return 4;
  if (condition.atom->kind == Atom::Kind::Row) return 3;
  if (condition.atom->variable) return condition.negated ? 3 : 1;
  return condition.atom->isPair() && !condition.negated ? 2 : 0;
}

LinkTable tableOf(const Condition& condition) {
  const unsigned needed = static_cast<unsigned>(condition.when);
  LinkTable table = 0;
  for (unsigned linked = 0; linked < 4; ++linked) {
    const unsigned held = condition.atom->kind == Atom::Kind::Link ? linked : ~linked;
    if (((held & needed) == needed) != condition.negated) table |= 1U << linked;
  }
  return table;
}

std::optional<Bound> boundIn(const Condition& condition, Role role) {
  using enum Operation;
  const Atom& atom = *condition.atom;
  const Operation operation = atom.formula.operation;
  const bool compares = atom.kind == Atom::Kind::Predicate && atom.formula.kind == Expression::Kind::Apply &&
                        operation >= Less && operation <= GreaterOrEqual;
  // A condition that reads beyond its roles must be evaluated, to leave a note of what it read.
  if (!compares || condition.negated || atom.reads.otherNodes || atom.reads.network()) return std::nullopt;
  for (const std::size_t side : {0, 1}) {
    const Formula& own = atom.formula.operands[side];
    const Formula& limit = atom.formula.operands[1 - side];
    if (own.kind != Expression::Kind::Attribute || own.total || own.operands[0].index != role) continue;
    Reads reads;
    reads.add(limit);
    if (contains(reads.roles, role) || !reads.variables.empty()) continue;
    return Bound{.attribute = own.name,
                 .limit = &limit,
                 .isUpper = (operation == Less || operation == LessOrEqual) == (side == 0),
                 .isStrict = operation == Less || operation == Greater};
  }
  return std::nullopt;
}

class Planner {
 public:
  explicit Planner(Query query) : query_(std::move(query)), bound_(query_.bound) {
    std::ranges::stable_sort(query_.conditions, {}, rank);
  }

  SearchPlan plan() && {
    plan_.target = query_.target;
    Level start;
    placeConditions(start);
    plan_.conditions = std::move(start.conditions);
    for (const Role role : rolesIn(query_.given)) add({.source = Source::Given, .role = role});
    if (query_.seed != nullptr) addSeed(*query_.seed);
    while (!isSubset(query_.target, bound_) || cheapestRow()) addCheapest();
    return std::move(plan_);
  }

 private:
  /// A bound role that `role` must be linked to.
  std::optional<Role> anchorOf(Role role) const {
    for (const Condition& condition : query_.conditions) {
      const Atom& atom = *condition.atom;
      if (asksFor(condition, Atom::Kind::Link) && contains(atom.roles, role) && (atom.roles & bound_) != 0) {
        return atom.role == role ? atom.other : atom.role;
      }
    }
    return std::nullopt;
  }

  void addSeed(const Atom& seed) {
    if (seed.isRemembered()) {
      for (const Variable variable : seed.reads.variables) query_.boundVariables[variable] = true;
      finish({.source = Source::Outdated, .atom = &seed}, seed.reads.roles);
    } else if (seed.kind == Atom::Kind::Row) {
      addRows({.source = Source::ChangedRows, .atom = &seed});
    } else if (seed.kind == Atom::Kind::Predicate) {
      add({.source = Source::AffectedNodes, .role = query_.seedRole, .atom = &seed});
    } else if (!seed.isPair()) {
      if (!anchorOf(seed.role)) add({.source = Source::ChangedFact, .role = seed.role, .facts = {seed.fact}});
    } else if ((seed.roles & bound_) == 0) {
      add({.source = Source::ChangedLinks, .role = seed.role, .other = seed.other});
    } else {
      // A link that changed is listed at both ends, whichever way it changed.
      const bool fromFirst = contains(bound_, seed.role);
      add({.source = Source::Neighbours,
           .role = fromFirst ? seed.other : seed.role,
           .other = fromFirst ? seed.role : seed.other});
    }
  }

  Level levelFor(Role role) const {
    if (const std::optional<Role> anchor = anchorOf(role)) {
      return {.source = Source::Neighbours, .role = role, .other = *anchor};
    }
    Level level{.source = Source::Members, .role = role, .facts = {kPresence}};
    for (const Condition& condition : query_.conditions) {
      const Atom& atom = *condition.atom;
      if (atom.role != role || condition.negated) continue;
      if (atom.kind == Atom::Kind::Fact && atom.fact != kPresence) level.facts.push_back(atom.fact);
      // A node that was absent, and is to be bound now, has just appeared.
      if (atom.kind == Atom::Kind::Absent && condition.when == When::Before) {
        return {.source = Source::ChangedFact, .role = role, .facts = {kPresence}};
      }
    }
    for (const Condition& condition : query_.conditions) {
      if (!condition.negated) useIndexOf(*condition.atom, level);
    }
    return level;
  }

  /// An id names one node, and a distance a few. An equal value may be as common as a kind of vehicle.
  void useIndexOf(const Atom& atom, Level& level) const {
    const auto merit = [](const Level& candidate) {
      if (candidate.lookup == nullptr) return candidate.source == Source::SameVariable ? 1 : 0;
      return candidate.lookup->kind == Lookup::Kind::Named ? 3 : candidate.lookup->kind == Lookup::Kind::Near ? 2 : 1;
    };
    const auto consider = [&](Source source, const Lookup* lookup) {
      Level candidate{.source = source, .role = level.role, .facts = level.facts, .atom = &atom, .lookup = lookup};
      if (merit(candidate) > merit(level)) level = std::move(candidate);
    };
    if (!isSubset(atom.roles, bound_ | only(level.role))) return;
    if (std::ranges::any_of(atom.reads.variables, [&](Variable variable) { return awaitsRow(variable); })) return;
    if (atom.kind == Atom::Kind::Fact && atom.role == level.role && atom.variable &&
        query_.boundVariables[*atom.variable]) {
      consider(Source::SameVariable, nullptr);
    }
    for (const Lookup& lookup : atom.lookups) {
      if (lookup.role == level.role) consider(Source::LookedUp, &lookup);
    }
  }

  Level cheapestLevel() const {
    const auto selectivity = [&](const Level& level) {
      const auto decided = std::ranges::count_if(query_.conditions, [&](const Condition& condition) {
        return isSubset(condition.atom->roles, bound_ | only(level.role));
      });
      return std::tuple(level.source == Source::Neighbours, level.source != Source::Members, level.facts.size(),
                        decided);
    };
    std::vector<Level> levels;
    for (const Role role : rolesIn(query_.target & ~bound_)) levels.push_back(levelFor(role));
    return std::ranges::max(levels, {}, selectivity);
  }

  bool isKnown(const Formula& term) const {
    if (term.kind == Expression::Kind::RoleId) return contains(bound_, term.index);
    return term.kind != Expression::Kind::Variable || query_.boundVariables[term.index];
  }

  /// A computed key is watched by the predicate that asks whether there is such a row, so that must come first.
  bool knowsKeyOf(const Atom& row) const {
    const Formula& key = row.terms.front().value;
    if (!row.hasComputedKey()) return isKnown(key);
    return std::ranges::none_of(query_.conditions, [&](const Condition& condition) {
      const Formula& formula = condition.atom->formula;
      return condition.atom->kind == Atom::Kind::Predicate && formula.kind == Expression::Kind::HasRow &&
             formula.table == row.table && formula.operands[0].index == row.role &&
             identity(formula.operands[1]) == identity(key);
    });
  }

  /// For the Row of which most is known, if there is one that a bound role or variable leads to.
  std::optional<Level> cheapestRow() const {
    std::optional<Level> best;
    std::size_t mostLeads = 0;
    for (const Condition& condition : query_.conditions) {
      const Atom& atom = *condition.atom;
      if (atom.kind != Atom::Kind::Row) continue;
      const bool knowsOwner = contains(bound_, atom.role);
      if (knowsOwner && knowsKeyOf(atom)) return Level{.source = Source::OneRow, .atom = &atom};
      if (atom.hasComputedKey()) continue;
      Level level{.source = Source::Rows, .atom = &atom};
      std::size_t leads = knowsOwner ? 1 : 0;
      for (const Atom::Term& term : atom.terms) {
        if (!isKnown(term.value)) continue;
        level.known.push_back(&term);
        leads += term.value.kind == Expression::Kind::Constant ? 0 : 1;
      }
      if (leads <= mostLeads) continue;
      mostLeads = leads;
      best = std::move(level);
    }
    return best;
  }

  void addCheapest() {
    std::optional<Level> rows = cheapestRow();
    if (rows && (rows->source == Source::OneRow || isSubset(query_.target, bound_))) return addRows(std::move(*rows));
    Level level = cheapestLevel();
    rows&& level.source != Source::Neighbours ? addRows(std::move(*rows)) : add(std::move(level));
  }

  static RoleSet rolesInRow(const Atom& row) {
    RoleSet roles = only(row.role);
    for (const Atom::Term& term : row.terms)
      roles |= term.value.kind == Expression::Kind::RoleId ? only(term.value.index) : 0;
    return roles;
  }

  void bindVariablesOf(Condition& condition) {
    const auto binds = [&](Variable variable) {
      const bool wasBound = query_.boundVariables[variable];
      query_.boundVariables[variable] = true;
      return !wasBound;
    };
    if (condition.atom->variable) condition.binds = binds(*condition.atom->variable);
    for (const Atom::Term& term : condition.atom->terms) {
      condition.bindsTerms.push_back(term.value.kind == Expression::Kind::Variable && binds(term.value.index));
    }
  }

  void addRows(Level level) {
    const auto condition = std::ranges::find(query_.conditions, level.atom, &Condition::atom);
    level.row = *condition;
    query_.conditions.erase(condition);
    bindVariablesOf(level.row);
    const RoleSet roles = rolesInRow(*level.atom);
    finish(std::move(level), roles);
  }

  void finish(Level level, RoleSet roles) {
    level.bound = bound_;
    bound_ |= roles;
    placeConditions(level);
    plan_.levels.push_back(std::move(level));
  }

  static bool followsLink(const Level& level) {
    return level.source == Source::Neighbours || level.source == Source::ChangedLinks;
  }

  const Atom* sieveFor(Role role) const {
    for (const Condition& condition : query_.conditions) {
      const Atom& atom = *condition.atom;
      const bool isKnown = atom.variable && query_.boundVariables[*atom.variable];
      if (asksFor(condition, Atom::Kind::Fact) && atom.role == role && isKnown && condition.when != When::Before)
        return &atom;
    }
    return nullptr;
  }

  void add(Level level) {
    if (level.source == Source::Neighbours) level.sieve = sieveFor(level.role);
    for (const Role role : rolesIn(bound_)) {
      if (level.source != Source::Neighbours || role != level.other) level.distinctFrom.push_back(role);
    }
    const RoleSet roles = only(level.role) | (followsLink(level) ? only(level.other) : 0);
    finish(std::move(level), roles);
    Level& added = plan_.levels.back();
    for (const Condition& condition : added.conditions) {
      if (const std::optional<Bound> bound = boundIn(condition, added.role)) added.bounds.push_back(*bound);
    }
  }

  static void place(const Condition& condition, Level& level) {
    const Atom& atom = *condition.atom;
    const bool ofRole = followsLink(level) && atom.isPair() && !atom.variable && contains(atom.roles, level.role);
    const Role partner = atom.role == level.role ? atom.other : atom.role;
    if (ofRole && partner == level.other) {
      if (atom.labels.empty()) {
        level.table &= tableOf(condition);
      } else {
        level.onLink.push_back(condition);
      }
    } else if (ofRole && level.source == Source::Neighbours && atom.labels.empty() &&
               level.third.value_or(partner) == partner) {
      level.third = partner;
      level.thirdTable &= tableOf(condition);
      std::erase(level.distinctFrom, partner);
    } else {
      level.conditions.push_back(condition);
    }
  }

  /// One condition may make another ready, by binding a variable.
  void placeConditions(Level& level) {
    const auto ready = [&](const Condition& condition) { return isReady(*condition.atom); };
    std::vector<Condition>& waiting = query_.conditions;
    for (auto next = std::ranges::find_if(waiting, ready); next != waiting.end();
         next = std::ranges::find_if(waiting, ready)) {
      bindVariablesOf(*next);
      place(*next, level);
      waiting.erase(next);
    }
  }

  bool awaitsRow(Variable variable) const {
    const auto binds = [&](const Atom::Term& term) {
      return term.value.kind == Expression::Kind::Variable && term.value.index == variable;
    };
    return !query_.boundVariables[variable] && std::ranges::any_of(query_.conditions, [&](const Condition& condition) {
      return std::ranges::any_of(condition.atom->terms, binds);
    });
  }

  bool isReady(const Atom& atom) const {
    if (atom.kind == Atom::Kind::Row) return isSubset(rolesInRow(atom), bound_) && knowsKeyOf(atom);
    const auto isAwaited = [&](Variable variable) { return awaitsRow(variable); };
    return isSubset(atom.roles, bound_) && std::ranges::none_of(atom.reads.variables, isAwaited);
  }

  Query query_;  ///< Its conditions are those not yet placed.
  RoleSet bound_;
  SearchPlan plan_;
};

}  // namespace

void Query::require(const Atom* atom, When when) {
  for (Condition& condition : conditions) {
    if (condition.atom == atom && !condition.negated) {
      if (condition.when != when) condition.when = When::Both;
      return;
    }
  }
  conditions.push_back({atom, when});
}

SearchPlan planSearch(Query query) { return Planner(std::move(query)).plan(); }

}  // namespace termos
