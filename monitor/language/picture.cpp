#include "language/picture.h"

#include <fmt/format.h>

#include <iterator>
#include <tuple>

#include "language/constants.h"
#include "language/scope.h"
#include "language/walk.h"

namespace termos {
namespace {

/// Of a `where`, an attribute or a row. Empty if a part of it has been refused.
std::optional<std::string> keyOfCondition(const Constraint& constraint) {
  if (constraint.kind == Constraint::Kind::Where) {
    return isRefused(constraint.condition) ? std::nullopt : std::optional(keyOf(constraint.condition));
  }
  std::set<std::string> parts;
  for (const Pattern* pattern : patternsOf(constraint)) {
    if (isRefused(pattern->value)) return std::nullopt;
    parts.insert(fmt::format("{}{}{}", pattern->name, pattern == &constraint.key ? "[]" : "=", keyOf(pattern->value)));
  }
  return fmt::format("{}.{}", constraint.role, fmt::join(parts, ","));
}

}  // namespace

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
    const bool isCondition =
        constraint.kind == Kind::Where || constraint.kind == Kind::Attribute || constraint.kind == Kind::Row;
    const std::optional<std::string> key = isCondition ? keyOfCondition(constraint) : std::nullopt;
    if (constraint.role == kUnresolved || constraint.other == kUnresolved || (isCondition && !key)) {
      sound = false;
    } else if (isCondition) {
      conditions[*key] = &constraint;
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
    const bool namesMember = part.kind == Kind::Member || (part.kind >= Kind::ForAll && part.kind <= Kind::Bind);
    key +=
        fmt::format("({} {} {} {} {} {} {})", static_cast<int>(part.kind), static_cast<int>(part.operation), part.index,
                    part.operands.size(), namesMember ? "" : part.name, part.table, formatValue(*part.constant));
    for (const Corner& corner : part.corners) key += fmt::format("{},{};", corner.x, corner.y);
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
