// Warns of what no index can serve, so that its cost grows faster than the input.

#include <fmt/format.h>

#include <bit>
#include <map>

#include "language/checks.h"
#include "language/conditions.h"
#include "language/walk.h"

namespace termos {
namespace {

Role lowestOf(RoleSet roles) { return static_cast<Role>(std::countr_zero(roles)); }

/// For each role, the roles that are found from it through links, shared variables, equalities and short distances.
std::vector<RoleSet> tiedGroups(const Scenario& scenario, const Configuration& configuration) {
  std::vector<RoleSet> groups;
  for (Role role = 0; role < scenario.roles.size(); ++role) groups.push_back(only(role));
  const auto tie = [&](RoleSet roles) {
    for (const RoleSet group : groups) roles |= (group & roles) != 0 ? group : 0;
    for (RoleSet& group : groups) group = (group & roles) != 0 ? roles : group;
  };
  std::map<Variable, RoleSet> holders;
  for (const Constraint& constraint : configuration.constraints) {
    if (constraint.kind == Constraint::Kind::Link) tie(only(constraint.role) | only(constraint.other));
    if (constraint.kind == Constraint::Kind::Attribute && constraint.pattern.value.kind == Expression::Kind::Variable) {
      tie(holders[constraint.pattern.value.index] |= only(constraint.role));
    }
    for (const Expression& conjunct : conjunctsOf(constraint)) {
      if (!nearnessIn(conjunct) && equalitiesIn(conjunct).empty()) continue;
      RoleSet roles = rolesNamedBy(conjunct);
      forEachPart(conjunct, [&](const Expression& part) {
        if (part.kind == Expression::Kind::Variable) roles |= holders[part.index];
      });
      tie(roles);
    }
  }
  return groups;
}

RoleSet rolesTiedBy(const Statement& statement) {
  if (statement.kind == Statement::Kind::Receives) return only(statement.role);
  if (statement.kind != Statement::Kind::Event) return 0;
  const EventForm& event = statement.events[0];
  RoleSet tied = only(event.role);
  for (const Role receiver : event.receivers) tied |= only(receiver);
  for (const Pattern& pattern : event.patterns) {
    if (pattern.value.kind == Expression::Kind::RoleId) tied |= only(pattern.value.index);
  }
  return tied;
}

/// Gives the roles that it warned of.
RoleSet warnOfLooseRoles(const syntax::Scenario& written, const Scenario& scenario, Reporter& reporter) {
  // A single role is meant to be each node in turn.
  if (scenario.roles.size() == 1) return 0;
  RoleSet tied = 0;
  for (const Configuration& configuration : scenario.configurations) {
    for (const RoleSet group : tiedGroups(scenario, configuration)) tied |= std::has_single_bit(group) ? 0 : group;
  }
  bool inAssert = false;
  forEachStatement(scenario.body, [&](const Statement& statement) {
    inAssert = inAssert || statement.kind == Statement::Kind::Assert;
    if (!inAssert) tied |= rolesTiedBy(statement);
  });
  for (Role role = 0; role < scenario.roles.size(); ++role) {
    if ((tied & only(role)) != 0) continue;
    const std::string& name = scenario.roles[role];
    reporter.warn(written.roles[role].span,
                  fmt::format("neither a link nor an event ties '{}' down before the 'assert'", name),
                  fmt::format("every node is tried in this role: link it in a 'config', or name it in an event or a "
                              "pattern (field = {})",
                              name));
  }
  return ~tied;
}

/// The first configuration is searched from nothing; the later ones only for the nodes of a match.
void warnOfAllPairs(const Scenario& scenario, RoleSet warned, Reporter& reporter) {
  const Configuration& first = scenario.configurations.front();
  const std::vector<RoleSet> groups = tiedGroups(scenario, first);
  const auto warnIfApart = [&](RoleSet roles, Span span) {
    const RoleSet apart = roles == 0 ? 0 : roles & ~groups[lowestOf(roles)];
    if (apart == 0 || (roles & warned) != 0) return;
    warned |= roles;
    reporter.warn(span,
                  fmt::format("no index can help here: every pair of nodes is tried for '{}' and '{}'",
                              scenario.roles[lowestOf(roles)], scenario.roles[lowestOf(apart)]),
                  "tie them by a link, by 'distance(a, b) < d' with a constant d, or by equal attributes");
  };
  RoleSet present = only(static_cast<Role>(scenario.roles.size())) - 1;
  for (const Constraint& constraint : first.constraints) {
    if (constraint.kind == Constraint::Kind::Absent) present &= ~only(constraint.role);
    for (const Expression& conjunct : conjunctsOf(constraint)) warnIfApart(rolesNamedBy(conjunct), conjunct.span);
  }
  const bool opensRun = !scenario.startedByEvents && scenario.leadingChanges == 0;
  if (opensRun) warnIfApart(present, first.name.empty() ? scenario.span : first.span);
}

void warnOfPilingAwaits(const Block& block, Reporter& reporter) {
  for (const Statement& statement : block) {
    if (statement.kind == Statement::Kind::Within) continue;
    for (const Block& inner : statement.blocks) warnOfPilingAwaits(inner, reporter);
    if (statement.kind != Statement::Kind::Await) continue;
    const Expression& condition = statement.expressions[0];
    if (!readsState(condition) || !readsRun(condition) || thresholdIn(condition)) continue;
    reporter.warn(statement.span, "no index can help here: each waiting run evaluates this again at every change",
                  "give it a deadline with 'within', or begin it with a comparison that has the state on one side and "
                  "the run's values on the other, as in 'a.pos > m.pos + 100'");
  }
}

}  // namespace

void warnOfCost(const syntax::Scenario& written, const Scenario& scenario, Reporter& reporter) {
  warnOfAllPairs(scenario, warnOfLooseRoles(written, scenario, reporter), reporter);
  if (scenario.startedByEvents) warnOfPilingAwaits(scenario.body, reporter);
}

}  // namespace termos
