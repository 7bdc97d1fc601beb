#include "plan/formula.h"

#include <fmt/format.h>

#include <algorithm>

namespace termos {
namespace {

Formula withNamesInterned(const Expression& expression, Symbols& symbols) {
  Formula formula{expression.kind, expression.operation, expression.index};
  const bool named = expression.kind == Expression::Kind::Field || expression.kind == Expression::Kind::HasField ||
                     expression.kind == Expression::Kind::Attribute ||
                     expression.kind == Expression::Kind::HasAttribute;
  if (named) formula.name = symbols.internName(expression.name);
  formula.constant = *expression.constant;
  formula.span = expression.span;
  for (const Expression& operand : expression.operands) formula.operands.push_back(withNamesInterned(operand, symbols));
  return formula;
}

/// How many of the `depth` quantifiers around the formula it depends on, counting from the outermost.
std::uint32_t quantifiersNeeded(const Formula& formula, std::uint32_t depth) {
  std::uint32_t needed = formula.kind == Expression::Kind::Member && formula.index < depth ? formula.index + 1 : 0;
  for (const Formula& operand : formula.operands) needed = std::max(needed, quantifiersNeeded(operand, depth));
  return needed;
}

/// The formula stands in `depth` quantifiers, and is reached anew for each member of the outermost `varying` of them.
void hoist(Formula& formula, std::uint32_t depth, std::uint32_t varying, std::uint32_t& slots) {
  if (formula.operands.empty()) return;
  if (const std::uint32_t needed = depth > 0 ? quantifiersNeeded(formula, depth) : 0; needed < varying) {
    formula.hoisted = {slots++, needed};
    varying = needed;
  }
  const bool quantifies = formula.kind == Expression::Kind::ForAll || formula.kind == Expression::Kind::Exists;
  for (Formula& operand : formula.operands) {
    const bool isBody = quantifies && &operand == &formula.operands.back();
    hoist(operand, isBody ? depth + 1 : depth, isBody ? depth + 1 : varying, slots);
  }
}

}  // namespace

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
      distances = true;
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
  Formula formula = withNamesInterned(expression, symbols);
  std::uint32_t slots = 0;
  hoist(formula, 0, 0, slots);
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
