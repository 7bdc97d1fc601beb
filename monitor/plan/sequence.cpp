// Decides which roles a match may leave free in each stage.
//
// A role may be free only where the state can tell later whether a node has fitted it all along. That takes two things.
// Its atoms must be dated. And they must be the same in every stage so far, since a date says only how long an atom has
// held up to now. So the free roles shrink from stage to stage: a change binds the roles of the atoms that it adds or
// drops, and all that links tie to them.
//
// If the whole first configuration is dated and no run starts when it opens, even its windows need not be found: all
// roles stay free until an event or a change names a node (`onDemand`).

#include "plan/sequence.h"

#include <fmt/format.h>

#include <algorithm>

#include "plan/graphs.h"
#include "plan/roles.h"

namespace termos {
namespace {

StagePlan planStage(const Atoms& parts, std::size_t index, const Scenario& scenario) {
  StagePlan stage;
  std::vector<std::pair<Role, Role>> links;
  for (const AtomId id : parts.ofStage[index]) {
    const Atom& atom = parts.atoms[id];
    stage.atoms.push_back(&atom);
    if (atom.kind == Atom::Kind::Link) links.emplace_back(atom.role, atom.other);
    if (atom.kind == Atom::Kind::Absent) stage.absent |= atom.roles;
  }
  stage.groups = linkedGroups(scenario.roles.size(), links);
  if (index + 1 < scenario.sequence.size()) stage.gap = scenario.sequence[index + 1].gap;
  return stage;
}

RoleSet undatedRoles(const StagePlan& stage) {
  RoleSet roles = 0;
  for (const Atom* atom : stage.atoms) {
    if (!atom->dated) roles |= atom->roles;
  }
  return roles;
}

/// The roles of the atoms that `stage` has and `other` lacks.
RoleSet rolesBeyond(const StagePlan& stage, const StagePlan& other) {
  RoleSet roles = 0;
  for (const Atom* atom : stage.atoms) {
    if (std::ranges::count(other.atoms, atom) == 0) roles |= atom->roles;
  }
  return roles;
}

RoleSet findFreeInGap(const StagePlan& stage, const StagePlan& next) {
  for (const Atom* apart : stage.atoms) {
    const auto joins = [&](const Atom* atom) { return atom->kind == Atom::Kind::Link && atom->roles == apart->roles; };
    if (apart->kind != Atom::Kind::NoLink || std::ranges::none_of(next.atoms, joins)) continue;
    for (const Role role : {apart->other, apart->role}) {
      if (contains(stage.free, role) && stage.groups[role] == only(role)) return only(role);
    }
  }
  return 0;
}

}  // namespace

RoleSet StagePlan::tiedTo(RoleSet roles) const {
  for (const Role role : rolesIn(roles)) roles |= groups[role];
  return roles;
}

std::optional<Duration> SequencePlan::lossesNeededFor() const {
  const StagePlan& first = stages.front();
  const auto needsDate = [&](const Atom* atom) {
    return atom->kind == Atom::Kind::NoLink && (atom->roles & first.free) != 0;
  };
  if (std::ranges::none_of(first.atoms, needsDate)) return std::nullopt;
  Duration longestGap = 0;
  for (const StagePlan& stage : stages) longestGap = std::max(longestGap, stage.gap.value_or(0));
  return longestGap;
}

SequencePlan::SequencePlan(const Scenario& scenario, Symbols& symbols, bool listMatches)
    : parts(compileAtoms(scenario, symbols)),
      roleCount(scenario.roles.size()),
      startStage(listMatches ? scenario.sequence.size() - 1 : scenario.leadingChanges),
      startedByEvents(scenario.startedByEvents && !listMatches),
      listsMatches(listMatches),
      remembers(scenario.oncePer && !listMatches) {
  const RoleSet all = firstRoles(roleCount);
  for (std::size_t index = 0; index < scenario.sequence.size(); ++index) {
    stages.push_back(planStage(parts, index, scenario));
    connected = connected || (stages.back().absent == 0 && stages.back().groups.front() == all);
  }
  connected = connected && !parts.range;

  const bool needsNodesAtStart = remembers || listMatches;
  StagePlan& first = stages.front();
  firstIsDated = undatedRoles(first) == 0;
  const bool opensRun = startStage == 0 && !startedByEvents;
  onDemand = firstIsDated && first.absent == 0 && !opensRun && !(startStage == 0 && remembers && first.gap);
  if (onDemand) {
    first.free = all;
  } else if (first.absent != 0 || opensRun || (startStage == 0 && needsNodesAtStart)) {
    first.free = first.absent;
  } else {
    first.free = all & ~first.tiedTo(undatedRoles(first));
  }

  for (std::size_t index = 1; index < stages.size(); ++index) {
    StagePlan& earlier = stages[index - 1];
    StagePlan& stage = stages[index];
    if (earlier.gap) {
      earlier.freeInGap = findFreeInGap(earlier, stage);
      continue;
    }
    const RoleSet changing = rolesBeyond(stage, earlier) | rolesBeyond(earlier, stage);
    stage.free = earlier.free & ~earlier.tiedTo(changing);
    if (index == startStage && needsNodesAtStart) stage.free &= stage.absent;
  }

  identity =
      fmt::format("{} {} {} {} {} {}", parts.identity, roleCount, startStage, startedByEvents, onDemand, remembers);
  for (const StagePlan& stage : stages) identity += fmt::format(" {} {}", stage.free, stage.gap.value_or(-1));
  for (const LinkRange& range : scenario.ranges) {
    identity += fmt::format(" {} {}", indexOf(symbols.internName(range.label)), range.metres);
  }
}

}  // namespace termos
