#include <fmt/format.h>

#include <bit>

#include "language/checks.h"
#include "language/picture.h"
#include "language/scope.h"

namespace termos {
namespace {

using ConstraintKind = Constraint::Kind;

void checkConstraints(const Scenario& scenario, const Configuration& configuration, const Picture& picture,
                      Reporter& reporter) {
  std::uint32_t lastBegin = UINT32_MAX;
  for (const Constraint& constraint : configuration.constraints) {
    // The patterns of one role are several constraints, but one place in the text.
    const bool seen = std::exchange(lastBegin, constraint.span.begin) == constraint.span.begin;
    if (seen || constraint.kind == ConstraintKind::Where || constraint.kind == ConstraintKind::Absent) continue;
    const bool onPair = constraint.kind == ConstraintKind::Link || constraint.kind == ConstraintKind::NoLink;
    const Role suspect = onPair && picture.isAbsent(constraint.other) ? constraint.other : constraint.role;
    if (picture.isAbsent(suspect)) {
      reporter.error(
          constraint.span,
          fmt::format("a constraint on '{}', which is absent in '{}'", scenario.roles[suspect], configuration.name),
          "remove it: an absent node has no links, attributes or tables");
    } else if (onPair && constraint.role == constraint.other && constraint.role != kUnresolved) {
      reporter.error(constraint.span, "a link constraint needs two different roles",
                     "a node is never linked to itself");
    }
  }
  for (const Constraint* constraint : picture.contradictions) {
    reporter.error(constraint->span,
                   fmt::format("this contradicts an earlier constraint on '{}' and '{}'",
                               scenario.roles[constraint->role], scenario.roles[constraint->other]),
                   "links have no direction and one label: keep one constraint; 'a -- b : x | y' allows either label");
  }
}

void checkAbsence(const Scenario& scenario, const std::vector<Picture>& pictures, Reporter& reporter) {
  const Configuration& first = scenario.configurations.front();
  if (static_cast<std::size_t>(std::popcount(pictures.front().absent)) == scenario.roles.size()) {
    reporter.error(first.span, fmt::format("every role is absent in the first configuration, '{}'", first.name),
                   "begin with a configuration in which a role is present: a match needs a node to begin at");
    return;
  }
  RoleSet neverPresent = pictures.front().absent;
  for (const Picture& picture : pictures) neverPresent &= picture.absent;
  for (const Constraint& constraint : first.constraints) {
    if (constraint.kind != ConstraintKind::Absent || (neverPresent & onlyIfResolved(constraint.role)) == 0) continue;
    reporter.error(constraint.span,
                   fmt::format("role '{}' is absent in every configuration", scenario.roles[constraint.role]),
                   "change to a configuration in which it is present, or remove the role");
  }
}

void checkChanges(const Scenario& scenario, const std::vector<Picture>& pictures, Reporter& reporter) {
  for (const Statement* change : distinctChanges(scenario)) {
    const std::size_t from = scenario.sequence[change->index - 1].configuration;
    const std::size_t to = scenario.sequence[change->index].configuration;
    if (!pictures[from].sound || !pictures[to].sound || !pictures[from].sameAs(pictures[to])) continue;
    const std::string& name = scenario.configurations[to].name;
    if (from == to) {
      reporter.error(change->span, fmt::format("the configuration is '{}' already", name),
                     "a scenario begins in its first 'config': remove this, or change to another one in between");
    } else {
      reporter.error(
          change->span,
          fmt::format("'{}' is the same as '{}', which it follows", name, scenario.configurations[from].name),
          "a change happens when one stops holding and the next holds: make a constraint differ");
    }
  }
}

}  // namespace

void checkConfigurations(const Scenario& scenario, Reporter& reporter) {
  const std::vector<Picture> pictures = picturesOf(scenario);
  for (std::size_t i = 0; i < pictures.size(); ++i) {
    checkConstraints(scenario, scenario.configurations[i], pictures[i], reporter);
  }
  checkAbsence(scenario, pictures, reporter);
  checkChanges(scenario, pictures, reporter);
}

}  // namespace termos
