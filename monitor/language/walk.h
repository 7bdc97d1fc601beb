#pragma once

#include <algorithm>
#include <vector>

#include "language/scenario.h"

namespace termos {

/// Calls `visit` on each statement in the order of the text, fragments before their contents. For either tree.
template <typename AnyStatement, typename Visitor>
void forEachStatement(const std::vector<AnyStatement>& block, const Visitor& visit) {
  for (const AnyStatement& statement : block) {
    visit(statement);
    for (const auto& inner : statement.blocks) forEachStatement(inner, visit);
  }
}

/// Calls `visit` on the expression, and then on all that it is made of.
template <typename AnyExpression, typename Visitor>
void forEachPart(const AnyExpression& expression, const Visitor& visit) {
  visit(expression);
  for (const AnyExpression& operand : expression.operands) forEachPart(operand, visit);
}

template <typename AnyExpression, typename Predicate>
bool anyPart(const AnyExpression& expression, const Predicate& test) {
  return test(expression) ||
         std::ranges::any_of(expression.operands, [&](const AnyExpression& operand) { return anyPart(operand, test); });
}

/// Those that it matches, in the order of evaluation: a row's key comes first.
inline std::vector<const Pattern*> patternsOf(const Constraint& constraint) {
  if (constraint.kind == Constraint::Kind::Attribute) return {&constraint.pattern};
  if (constraint.kind != Constraint::Kind::Row) return {};
  std::vector<const Pattern*> patterns = {&constraint.key};
  for (const Pattern& field : constraint.fields) patterns.push_back(&field);
  return patterns;
}

inline std::vector<const Pattern*> patternsOf(const EventForm& event) {
  std::vector<const Pattern*> patterns;
  if (event.key) patterns.push_back(&*event.key);
  for (const Pattern& pattern : event.patterns) patterns.push_back(&pattern);
  return patterns;
}

/// Where it stands in the text around it: for the body of a define, that is the call.
inline Span writtenAt(const Expression& expression) { return expression.call.value_or(expression.span); }

}  // namespace termos
