#include "language/picture.h"

#include <fmt/format.h>

#include <iterator>
#include <tuple>

#include "language/constants.h"
#include "language/scope.h"
#include "language/walk.h"

namespace termos {

std::optional<LinkDemand> combine(const LinkDemand& first, const LinkDemand& second) {
  if (first.linked != second.linked) return std::nullopt;
  if (first.labels.empty() || second.labels.empty()) return first.labels.empty() ? second : first;
  LinkDemand both{.linked = true};
  std::ranges::set_intersection(first.labels, second.labels, std::inserter(both.labels, both.labels.end()));
  return both.labels.empty() ? std::nullopt : std::optional(both);
}

Picture::Picture(const Configuration& configuration) : sound(configuration.span.line > 0) {
  using Kind = Constraint::Kind;
  for (const Constraint& constraint : configuration.constraints) {
    const Expression& expression = constraint.kind == Kind::Where ? constraint.condition : constraint.pattern.value;
    const bool hasExpression = constraint.kind == Kind::Where || constraint.kind == Kind::Attribute;
    if (constraint.role == kUnresolved || constraint.other == kUnresolved || (hasExpression && isRefused(expression))) {
      sound = false;
    } else if (hasExpression) {
      conditions[fmt::format("{}.{}={}", constraint.role, constraint.pattern.name, keyOf(expression))] = &constraint;
    } else if (constraint.kind == Kind::Absent) {
      absent |= only(constraint.role);
    } else {
      const std::pair<Role, Role> pair = std::minmax(constraint.role, constraint.other);
      const LinkDemand demand{constraint.kind == Kind::Link, {constraint.labels.begin(), constraint.labels.end()}};
      LinkDemand& known = links.emplace(pair, demand).first->second;
      const std::optional<LinkDemand> both = combine(known, demand);
      if (both) known = *both;
      if (!both) contradictions.push_back(&constraint);
      if (constraint.labelVariable) {
        conditions[fmt::format("{}--{}:{}", pair.first, pair.second, *constraint.labelVariable)] = &constraint;
      }
    }
  }
  sound = sound && contradictions.empty();
}

const LinkDemand* Picture::between(Role first, Role second) const {
  const auto found = links.find(std::minmax(first, second));
  return found != links.end() ? &found->second : nullptr;
}

bool Picture::isAbsent(Role role) const { return (absent & onlyIfResolved(role)) != 0; }

bool Picture::sameAs(const Picture& other) const {
  const auto sameKey = [](const auto& left, const auto& right) { return left.first == right.first; };
  return absent == other.absent && links == other.links && std::ranges::equal(conditions, other.conditions, sameKey);
}

std::vector<Picture> picturesOf(const Scenario& scenario) {
  return {scenario.configurations.begin(), scenario.configurations.end()};
}

std::string keyOf(const Expression& expression) {
  using Kind = Expression::Kind;
  std::string key;
  forEachPart(expression, [&](const Expression& part) {
    const bool namesMember = part.kind == Kind::Member || part.kind == Kind::ForAll || part.kind == Kind::Exists;
    key += fmt::format("({} {} {} {} {} {})", static_cast<int>(part.kind), static_cast<int>(part.operation), part.index,
                       part.operands.size(), namesMember ? "" : part.name, formatValue(*part.constant));
  });
  return key;
}

std::vector<const Statement*> distinctChanges(const Scenario& scenario) {
  std::set<std::tuple<std::size_t, std::size_t, bool>> seen;
  std::vector<const Statement*> changes;
  forEachStatement(scenario.body, [&](const Statement& statement) {
    if (statement.kind != Statement::Kind::Change) return;
    const Stage& stage = scenario.sequence[statement.index];
    const std::size_t before = scenario.sequence[statement.index - 1].configuration;
    if (seen.emplace(before, stage.configuration, stage.gap.has_value()).second) changes.push_back(&statement);
  });
  return changes;
}

}  // namespace termos
