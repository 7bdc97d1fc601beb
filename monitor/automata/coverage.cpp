#include "automata/coverage.h"

#include <algorithm>

namespace termos {

Exclusions::NodeTuple Exclusions::nodesIn(RoleSet roles, const Assignment& assignment) {
  NodeTuple nodes;
  for (const Role role : rolesIn(roles)) nodes.push_back(assignment.nodes[role]);
  return nodes;
}

void Exclusions::add(const Assignment& assignment) {
  const RoleSet bound = firstRoles(assignment.roleCount) & ~assignment.free;
  auto group = std::ranges::find(groups_, bound, &Group::bound);
  if (group == groups_.end()) group = groups_.insert(group, {bound});
  group->members.insert(nodesIn(bound, assignment));
}

bool Exclusions::contains(const Assignment& assignment) const {
  return std::ranges::any_of(groups_, [&](const Group& group) {
    return (group.bound & assignment.free) == 0 && group.members.contains(nodesIn(group.bound, assignment));
  });
}

void Exclusions::inherit(const Exclusions& others, const Assignment& assignment) {
  groups_.clear();
  for (const Group& group : others.groups_) {
    if ((group.bound & assignment.free) != 0) groups_.push_back(group);
  }
}

}  // namespace termos
