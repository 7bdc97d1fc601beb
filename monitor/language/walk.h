#pragma once

#include <algorithm>
#include <vector>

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

}  // namespace termos
