#include "plan/formula.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/event.h"

#include <algorithm>

namespace termos {
namespace {

Formula withNamesInterned(const Expression& expression, Names& names) {
  using Kind = Expression::Kind;
  Formula formula{.kind = expression.kind,
                  .operation = expression.operation,
                  .index = expression.index,
                  .constant = *expression.constant,
                  .span = expression.span,
                  .corners = expression.corners,
                  .call = expression.call};
  const auto isAmong = [&](const std::vector<std::string>& totals) {
    return std::ranges::count(totals, expression.name) > 0;
  };
  if (expression.kind == Kind::Attribute || expression.kind == Kind::HasAttribute) {
    formula.name = names.attribute(expression.name);
    formula.total = isAmong(names.totals(std::nullopt));
  } else if (expression.kind == Kind::Field || expression.kind == Kind::HasField) {
    formula.name = names.word(expression.name);
  } else if (expression.kind >= Kind::RowField && expression.kind <= Kind::Keys) {
    formula.table = names.table(expression.table);
    formula.ofLinks = expression.table == kLinkTable;
    formula.name = names.word(expression.name);
    formula.total = isAmong(names.totals(expression.table));
  }
  for (const Expression& operand : expression.operands) formula.operands.push_back(withNamesInterned(operand, names));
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
  if (formula.operands.empty() && formula.kind != Expression::Kind::Nodes) return;
  if (const std::uint32_t needed = depth > 0 ? quantifiersNeeded(formula, depth) : 0; needed < varying) {
    formula.hoisted = {slots++, needed};
    varying = needed;
  }
  for (Formula& operand : formula.operands) {
    const bool isBody = formula.hasBody() && &operand == &formula.operands.back();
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
      fields.emplace_back(formula.index, formula.name);
      [[fallthrough]];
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
    case Expression::Kind::Bearing:
    case Expression::Kind::Inside:
      distances = true;
      readNodes(stateOf);
      break;
    case Expression::Kind::Neighbours:
      links = true;
      readNodes(linksOf);
      break;
    case Expression::Kind::Connected:
    case Expression::Kind::Hops:
      paths = true;
      break;
    case Expression::Kind::Nodes:
    case Expression::Kind::Closure:
      presence = true;
      break;
    default:
      break;
  }
  if (formula.table != NameId::None) addTable(formula.table, formula.ofLinks);
  if (formula.kind == Expression::Kind::RowField || formula.kind == Expression::Kind::HasRowField) {
    rowFields.push_back(formula.name);
  }
  for (const Formula& operand : formula.operands) add(operand);
}

void Reads::addTable(NameId table, bool ofLinks) {
  if (std::ranges::count(tables, table) == 0) tables.push_back(table);
  if (ofLinks) linkTable = table;
}

Formula compileFormula(const Expression& expression, Names& names) {
  Formula formula = withNamesInterned(expression, names);
  std::uint32_t slots = 0;
  hoist(formula, 0, 0, slots);
  return formula;
}

std::string identity(const Formula& formula) {
  std::string text =
      fmt::format("({} {} {} {} {} {}", indexOf(formula.kind), indexOf(formula.operation), formula.index,
                  indexOf(formula.name), indexOf(formula.constant.kind()), formatValue(formula.constant));
  text += fmt::format(" {}", indexOf(formula.table));
  for (const Corner& corner : formula.corners) text += fmt::format(" {} {}", corner.x, corner.y);
  for (const Formula& operand : formula.operands) text += identity(operand);
  return text + ')';
}

}  // namespace termos
