#include "graphseq/questions.h"

#include <algorithm>

#include "plan/roles.h"

namespace termos {
namespace {

/// The stage's atoms that binding `added` to `bound` makes testable.
std::vector<const Atom*> atomsGained(const StagePlan& stage, RoleSet bound, RoleSet added) {
  std::vector<const Atom*> atoms;
  for (const Atom* atom : stage.atoms) {
    if (isSubset(atom->roles, bound | added) && (atom->roles & added) != 0) atoms.push_back(atom);
  }
  return atoms;
}

void requireAll(Query& query, const StagePlan& stage, When when) {
  for (const Atom* atom : stage.atoms) {
    if (isSubset(atom->roles, query.bound | query.target)) query.require(atom, when);
  }
}

/// The search from `seed`, which is one of `atoms` and the first of them that fails at `when`.
SearchPlan planFromSeed(Query query, const std::vector<const Atom*>& atoms, const Atom* seed, When when) {
  for (auto earlier = atoms.begin(); *earlier != seed; ++earlier) query.require(*earlier, when);
  query.conditions.push_back({seed, when, true});
  query.seed = seed;
  return planSearch(std::move(query));
}

/// The next configuration cannot hold once `atom` has failed.
bool isNeededBy(const Atom* atom, const StagePlan& next) {
  const bool presence = atom->kind == Atom::Kind::Fact && atom->fact == kPresence;
  return presence ? !contains(next.absent, atom->role) : std::ranges::count(next.atoms, atom) > 0;
}

/// The role must gain a link to a bound node as it appears, and that touches the match.
bool appearsNextTo(const Atom& atom, RoleSet bound, const StagePlan& next) {
  return atom.kind == Atom::Kind::Absent && std::ranges::any_of(next.atoms, [&](const Atom* link) {
           return link->kind == Atom::Kind::Link && contains(link->roles, atom.role) && (link->roles & bound) != 0;
         });
}

}  // namespace

Questions::Questions(const SequencePlan& sequence) : sequence_(sequence), all_(firstRoles(sequence.roleCount)) {
  planBeginnings();
}

Query Questions::queryAt(std::size_t stage, RoleSet free, RoleSet target) const {
  Query query{.bound = all_ & ~free, .target = target};
  query.boundVariables.resize(sequence_.parts.binders.size());
  for (std::size_t passed = 0; passed <= stage; ++passed) {
    for (const Atom* atom : sequence_.stages[passed].atoms) {
      if (!isSubset(atom->roles, query.bound)) continue;
      if (atom->variable) query.boundVariables[*atom->variable] = true;
      for (const Atom::Term& term : atom->terms) {
        if (term.value.kind == Expression::Kind::Variable) query.boundVariables[term.value.index] = true;
      }
    }
  }
  return query;
}

void Questions::planBeginnings() {
  const StagePlan& first = sequence_.stages.front();
  Query query = queryAt(0, all_, sequence_.onDemand ? all_ : all_ & ~first.free);
  requireAll(query, first, When::Now);
  const std::vector<const Atom*> atoms = atomsGained(first, 0, query.target);
  for (const Atom* seed : atoms) {
    if (seed->kind == Atom::Kind::Row && seed->hasComputedKey()) continue;  // A predicate watches it.
    if (seed->kind == Atom::Kind::Row || seed->isRemembered()) {
      Query fromChange = query;
      fromChange.seed = seed;
      beginnings_.push_back(planSearch(std::move(fromChange)));
      continue;
    }
    if (seed->kind != Atom::Kind::Predicate) {
      beginnings_.push_back(
          planFromSeed(query, sequence_.firstIsDated ? atoms : std::vector{seed}, seed, When::Before));
      continue;
    }
    const RoleSet anchor = seed->reads.otherNodes ? only(seed->role) : 0;
    for (const Role role : rolesIn(seed->reads.stateOf | seed->reads.linksOf | anchor)) {
      Query fromNode = query;
      fromNode.seed = seed;
      fromNode.seedRole = role;
      beginnings_.push_back(planSearch(std::move(fromNode)));
      if (contains(first.absent, role)) continue;
      Level& everyNode = censuses_.emplace_back(Census{seed, beginnings_.back()}).plan.levels.front();
      everyNode.source = Level::Source::Members;
      everyNode.facts = {kPresence};
    }
  }
}

const ChangeSearches& Questions::changes(std::size_t stage, RoleSet free, bool inGap) {
  std::unique_ptr<ChangeSearches>& searches = changes_[{stage, free, inGap}];
  if (!searches) searches = std::make_unique<ChangeSearches>(inGap ? planGap(stage, free) : planChanges(stage, free));
  return *searches;
}

Query Questions::movingOn(std::size_t stage, RoleSet free, RoleSet target) const {
  const StagePlan& current = sequence_.stages[stage];
  Query query = queryAt(stage, free, target);
  for (const Atom* atom : atomsGained(current, query.bound, target)) query.require(atom, When::Before);
  if (!current.gap) requireAll(query, sequence_.stages[stage + 1], When::Now);
  return query;
}

ChangeSearches Questions::planChanges(std::size_t stage, RoleSet free) const {
  const StagePlan& current = sequence_.stages[stage];
  ChangeSearches searches;
  Query holds = queryAt(stage, free, 0);
  requireAll(holds, current, When::Now);
  searches.holds = planSearch(std::move(holds));
  if (stage == sequence_.lastStage()) return searches;

  const RoleSet target = free & ~(current.gap ? current.freeInGap : sequence_.stages[stage + 1].free);
  searches.moveOn = planSearch(movingOn(stage, free, target));
  addSplits(searches, stage, free, target);
  return searches;
}

void Questions::addSplits(ChangeSearches& searches, std::size_t stage, RoleSet free, RoleSet target) const {
  const StagePlan& current = sequence_.stages[stage];
  const StagePlan& next = sequence_.stages[stage + 1];
  const RoleSet bound = all_ & ~free;
  std::vector<const Atom*> seeds = atomsGained(current, bound, target);
  // The role that stays free in a gap is bound only where its own atoms, and no others, close the window.
  if (current.gap) std::ranges::copy(atomsGained(current, bound | target, free & ~target), std::back_inserter(seeds));
  for (const Atom* seed : seeds) {
    if (!current.gap && isNeededBy(seed, next)) continue;
    const Query query = movingOn(stage, free, isSubset(seed->roles, bound | target) ? target : free);
    searches.splitOff.push_back(planFromSeed(query, seeds, seed, When::Now));
    if ((seed->roles & bound) != 0 || appearsNextTo(*seed, bound, next)) continue;
    searches.roams = true;
    searches.roamsOnLinks = searches.roamsOnLinks || seed->isPair();
  }
}

ChangeSearches Questions::planGap(std::size_t stage, RoleSet free) const {
  ChangeSearches searches;
  if (free == 0) {
    Query query = queryAt(stage, 0, 0);
    requireAll(query, sequence_.stages[stage + 1], When::Now);
    searches.moveOn = planSearch(std::move(query));
  } else {
    addSplits(searches, stage, free, free);
  }
  return searches;
}

const SearchPlan& Questions::completion(std::size_t stage, RoleSet free, RoleSet wanted, RoleSet given) {
  for (const Completion& known : completions_) {
    if (known.stage == stage && known.free == free && known.wanted == wanted && known.given == given)
      return *known.plan;
  }
  const StagePlan& current = sequence_.stages[stage];
  Query query = queryAt(stage, free, current.tiedTo(wanted | given) & free);
  query.given = given;
  for (const Atom* atom : atomsGained(current, query.bound, query.target)) query.require(atom, When::Both);
  completions_.push_back({stage, free, wanted, given, std::make_unique<SearchPlan>(planSearch(std::move(query)))});
  return *completions_.back().plan;
}

}  // namespace termos
