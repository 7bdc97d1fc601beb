#include "plan/formula.h"

#include <fmt/format.h>

namespace termos {

void Reads::add(const Formula& formula) {
  const auto readNodes = [&](RoleSet& into) {
    for (const Formula& node : formula.operands) {
      if (node.kind == Expression::Kind::RoleId) {
        into |= only(node.index);
      } else {
        otherNodes = true;
      }
    }
  };
  switch (formula.kind) {
    case Expression::Kind::RoleId:
      roles |= only(formula.index);
      break;
    case Expression::Kind::Variable:
      variables.push_back(formula.index);
      break;
    case Expression::Kind::Field:
    case Expression::Kind::HasField:
    case Expression::Kind::TimeOf:
    case Expression::Kind::PeerOf:
      labels.push_back(formula.index);
      break;
    case Expression::Kind::Attribute:
    case Expression::Kind::HasAttribute:
      attributes.push_back(formula.name);
      readNodes(stateOf);
      break;
    case Expression::Kind::Distance:
      readNodes(stateOf);
      break;
    case Expression::Kind::Neighbours:
      links = true;
      readNodes(linksOf);
      break;
    default:
      break;
  }
  for (const Formula& operand : formula.operands) add(operand);
}

Formula compileFormula(const Expression& expression, Symbols& symbols) {
  Formula formula{expression.kind, expression.operation, expression.index};
  const bool named = expression.kind == Expression::Kind::Field || expression.kind == Expression::Kind::HasField ||
                     expression.kind == Expression::Kind::Attribute ||
                     expression.kind == Expression::Kind::HasAttribute;
  if (named) formula.name = symbols.internName(expression.name);
  formula.constant = *expression.constant;
  formula.span = expression.span;
  for (const Expression& operand : expression.operands) formula.operands.push_back(compileFormula(operand, symbols));
  return formula;
}

std::string identity(const Formula& formula) {
  std::string text =
      fmt::format("({} {} {} {} {} {}", indexOf(formula.kind), indexOf(formula.operation), formula.index,
                  indexOf(formula.name), indexOf(formula.constant.kind()), formatValue(formula.constant));
  for (const Formula& operand : formula.operands) text += identity(operand);
  return text + ')';
}

}  // namespace termos
