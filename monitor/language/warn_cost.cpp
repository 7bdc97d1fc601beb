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
    if (relatesByRow(constraint)) {
      const auto tieTo = [&](const Expression& value) {
        if (value.kind == Expression::Kind::RoleId) tie(only(constraint.role) | only(value.index));
        if (value.kind == Expression::Kind::Variable) tie(holders[value.index] |= only(constraint.role));
      };
      tieTo(constraint.key.value);
      for (const Pattern& field : constraint.fields) tieTo(field.value);
    }
    for (const Expression& conjunct : conjunctsOf(constraint)) {
      // What is asked of tables and paths is meant for every pair, and is remembered until what it read changes.
      if (!nearnessIn(conjunct) && equalitiesIn(conjunct).empty() && !readsNetwork(conjunct)) continue;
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
  for (const Pattern* pattern : patternsOf(event)) {
    if (pattern->value.kind == Expression::Kind::RoleId) tied |= only(pattern->value.index);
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
    reporter.warn(Lint::LooseRole, written.roles[role].span,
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
  const bool followsFarness = impliedRange(scenario).has_value();
  const auto warnIfApart = [&](RoleSet roles, Span span) {
    const RoleSet apart = roles == 0 ? 0 : roles & ~groups[lowestOf(roles)];
    if (apart == 0 || (roles & warned) != 0) return;
    warned |= roles;
    reporter.warn(Lint::NoIndex, span,
                  fmt::format("no index can help here: every pair of nodes is tried for '{}' and '{}'",
                              scenario.roles[lowestOf(roles)], scenario.roles[lowestOf(apart)]),
                  "tie them by a link, by equal attributes, or by 'distance(a, b) < d' where d is a constant or reads "
                  "only one of the two");
  };
  RoleSet present = only(static_cast<Role>(scenario.roles.size())) - 1;
  for (const Constraint& constraint : first.constraints) {
    if (constraint.kind == Constraint::Kind::Absent) present &= ~only(constraint.role);
    if (followsFarness) continue;
    for (const Expression& conjunct : conjunctsOf(constraint)) {
      // A used file's define serves others too, and its user could not acknowledge a warning there.
      warnIfApart(rolesNamedBy(conjunct), conjunct.span.file == nullptr ? conjunct.span : constraint.span);
    }
  }
  const bool opensRun = !scenario.startedByEvents && scenario.leadingChanges == 0;
  if (opensRun) warnIfApart(present, first.name.empty() ? scenario.span : first.span);
}

/// The roles that the configuration ties to no other.
RoleSet loneRoles(const Scenario& scenario, std::size_t stage) {
  RoleSet lone = 0;
  for (const RoleSet group : tiedGroups(scenario, scenario.configurations[scenario.sequence[stage].configuration])) {
    lone |= std::has_single_bit(group) ? group : 0;
  }
  return lone;
}

/// A role that nothing has bound yet is filled with every node as soon as a step reads it.
void warnOfEarlyReads(const Scenario& scenario, RoleSet warned, Reporter& reporter) {
  RoleSet loose = ~warned;
  for (std::size_t stage = 0; stage <= scenario.leadingChanges; ++stage) loose &= loneRoles(scenario, stage);
  const auto read = [&](const Expression& expression, RoleSet receivers) {
    const RoleSet roles = rolesNamedBy(expression) & loose;
    if (roles == 0) return;
    loose &= ~roles;
    reporter.warn(
        Lint::NoIndex, writtenAt(expression),
        fmt::format("no index can help here{}: every node is tried for '{}', which no event has named yet",
                    (roles & ~receivers) == 0 ? " if the send has no peer" : "", scenario.roles[lowestOf(roles)]),
        "move it to a 'check' after an event at that role, or link the role in a 'config'");
  };
  forEachStatement(scenario.body, [&](const Statement& statement) {
    if (statement.kind == Statement::Kind::Assert) loose = 0;
    if (statement.kind == Statement::Kind::Change) loose &= loneRoles(scenario, statement.index);
    for (const Expression& expression : statement.expressions) read(expression, 0);
    if (statement.kind == Statement::Kind::Event) {
      const EventForm& event = statement.events[0];
      RoleSet receivers = 0;
      for (const Role receiver : event.receivers) receivers |= only(receiver);
      loose &= ~only(event.role);
      for (const Pattern* pattern : patternsOf(event)) {
        if (pattern->value.kind == Expression::Kind::RoleId) loose &= ~only(pattern->value.index);
        read(pattern->value, receivers);
      }
      if (event.where) read(*event.where, receivers);
    }
    loose &= ~rolesTiedBy(statement);
  });
}

/// Whether the next configuration links a lone role that this one keeps apart, as in a hand-over.
bool awaitsLink(const Scenario& scenario, std::size_t stage) {
  const auto constraintsAt = [&](std::size_t place) -> const std::vector<Constraint>& {
    return scenario.configurations[scenario.sequence[place].configuration].constraints;
  };
  const auto pairOf = [](const Constraint& constraint) { return only(constraint.role) | only(constraint.other); };
  return std::ranges::any_of(constraintsAt(stage), [&](const Constraint& apart) {
    return apart.kind == Constraint::Kind::NoLink &&
           std::ranges::any_of(constraintsAt(stage + 1), [&](const auto& link) {
             return link.kind == Constraint::Kind::Link && pairOf(link) == pairOf(apart);
           });
  });
}

/// A gap and the memory of `once per` belong to one match, so it must have all its nodes by then.
void warnOfFullMatches(const Scenario& scenario, RoleSet warned, Reporter& reporter) {
  RoleSet lone = ~warned;
  forEachStatement(scenario.body, [&](const Statement& change) {
    if (change.kind != Statement::Kind::Change) return;
    lone &= loneRoles(scenario, change.index - 1);
    const bool bridges = scenario.sequence[change.index].gap && !awaitsLink(scenario, change.index - 1) &&
                         !(change.index == 1 && impliedRange(scenario));
    const bool remembers = scenario.oncePer && change.index == scenario.leadingChanges;
    const RoleSet filled = bridges ? lone : remembers ? lone & loneRoles(scenario, change.index) : 0;
    if (filled == 0) return;
    lone = 0;
    reporter.warn(
        Lint::NoIndex, change.span,
        fmt::format("no index can help here: with {}, every pair of nodes is a match of its own",
                    bridges ? "a 'gap'" : "'once per' after a 'change'"),
        "tie the roles by a link, by equal attributes or by 'distance(a, b) < d' in the configuration before");
  });
}

/// Whether no run stays in the fragment for longer than a timer allows.
bool endsInTime(const Statement& statement) {
  const auto isTimed = [](const Statement& inner) { return inner.kind == Statement::Kind::Wait || endsInTime(inner); };
  const auto beginsWithWait = [](const Block& operand) { return operand.front().kind == Statement::Kind::Wait; };
  if (statement.kind == Statement::Kind::Without) return std::ranges::all_of(statement.blocks[0], isTimed);
  if (statement.kind == Statement::Kind::Either) return std::ranges::any_of(statement.blocks, beginsWithWait);
  return statement.kind == Statement::Kind::Within;
}

/// Whether only a `where` that no key can stand for tells the waiting runs apart.
bool isTriedOnEachRun(const EventForm& event) {
  const auto isKey = [](const Pattern* pattern) { return readsRun(pattern->value); };
  if (!event.where || std::ranges::any_of(patternsOf(event), isKey) || sieveOf(event).key != nullptr) return false;
  return anyPart(*event.where, [&](const Expression& part) {
    return part.operands.empty() && readsRun(part) &&
           (part.kind == Expression::Kind::Variable || part.index != event.label);
  });
}

void warnOfPilingRuns(const Block& block, Reporter& reporter) {
  for (const Statement& statement : block) {
    if (endsInTime(statement)) continue;
    for (const Block& inner : statement.blocks) warnOfPilingRuns(inner, reporter);
    for (const EventForm& event : statement.events) {
      if (!isTriedOnEachRun(event)) continue;
      reporter.warn(Lint::NoIndex, event.span,
                    "no index can help here: each waiting run evaluates this 'where' for every such event",
                    "give it a deadline with 'within', or tell the runs apart by a pattern, as in 'reply(id = $id)'");
    }
    if (statement.kind != Statement::Kind::Await) continue;
    const Expression& condition = statement.expressions[0];
    if (!readsState(condition) || !readsRun(condition) || thresholdIn(condition)) continue;
    reporter.warn(Lint::NoIndex, statement.span,
                  "no index can help here: each waiting run evaluates this again at every change",
                  "give it a deadline with 'within', or begin it with a comparison that has the state on one side and "
                  "the run's values on the other, as in 'a.pos > m.pos + 100'");
  }
}

}  // namespace

void warnOfCost(const syntax::Scenario& written, const Scenario& scenario, Reporter& reporter) {
  const RoleSet warned = warnOfLooseRoles(written, scenario, reporter);
  warnOfAllPairs(scenario, warned, reporter);
  if (scenario.startedByEvents) warnOfPilingRuns(scenario.body, reporter);
  if (scenario.roles.size() == 1) return;
  if (scenario.startedByEvents) warnOfEarlyReads(scenario, warned, reporter);
  warnOfFullMatches(scenario, warned, reporter);
}

}  // namespace termos
