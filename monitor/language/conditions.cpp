#include "language/conditions.h"

#include "language/walk.h"

namespace termos {
namespace {

using Part = Expression::Kind;

bool applies(const Expression& expression, Operation operation) {
  return expression.kind == Part::Apply && expression.operation == operation;
}

/// `right ? left`, for `left ? right`. Empty if the operation is no comparison that an index can serve.
std::optional<Operation> mirrored(Operation operation) {
  for (const auto& [one, other] :
       {std::pair(Operation::Less, Operation::Greater), std::pair(Operation::LessOrEqual, Operation::GreaterOrEqual),
        std::pair(Operation::Equal, Operation::Equal)}) {
    if (operation == one) return other;
    if (operation == other) return one;
  }
  return std::nullopt;
}

Expression negationOf(Expression expression) {
  for (const auto& [one, other] :
       {std::pair(Operation::Less, Operation::GreaterOrEqual), std::pair(Operation::LessOrEqual, Operation::Greater),
        std::pair(Operation::Equal, Operation::NotEqual)}) {
    if (!applies(expression, one) && !applies(expression, other)) continue;
    expression.operation = expression.operation == one ? other : one;
    return expression;
  }
  const Span span = expression.span;
  return {.kind = Part::Apply, .operation = Operation::Not, .operands = {std::move(expression)}, .span = span};
}

void addConjuncts(const Expression& expression, bool negated, std::vector<Expression>& conjuncts) {
  if (applies(expression, Operation::Not)) return addConjuncts(expression.operands[0], !negated, conjuncts);
  const bool splits =
      negated ? expression.kind == Part::Or || expression.kind == Part::Implies : expression.kind == Part::And;
  if (!splits) return conjuncts.push_back(negated ? negationOf(expression) : expression);
  addConjuncts(expression.operands[0], expression.kind == Part::Or, conjuncts);
  addConjuncts(expression.operands[1], negated, conjuncts);
}

bool isRole(const Expression& expression) { return expression.kind == Part::RoleId; }

bool isStateRead(const Expression& part) { return part.kind >= Part::Attribute && part.kind <= Part::Neighbours; }

bool readsOtherNodes(const Expression& expression) {
  return anyPart(expression, [](const Expression& part) {
    return isStateRead(part) && !std::ranges::all_of(part.operands, isRole);
  });
}

}  // namespace

std::vector<Expression> conjunctsOf(const Constraint& constraint) {
  std::vector<Expression> conjuncts;
  if (constraint.kind == Constraint::Kind::Where) addConjuncts(constraint.condition, false, conjuncts);
  if (constraint.kind == Constraint::Kind::Attribute && constraint.pattern.value.kind != Part::Variable) {
    const Expression role{.kind = Part::RoleId, .index = constraint.role};
    const Expression attribute{.kind = Part::Attribute, .name = constraint.pattern.name, .operands = {role}};
    conjuncts.push_back({.kind = Part::Apply,
                         .operation = Operation::Equal,
                         .operands = {attribute, constraint.pattern.value},
                         .span = constraint.span});
  }
  return conjuncts;
}

RoleSet rolesNamedBy(const Expression& expression) {
  RoleSet roles = 0;
  forEachPart(expression, [&](const Expression& part) { roles |= isRole(part) ? only(part.index) : 0; });
  return roles;
}

std::optional<Nearness> nearnessIn(const Expression& conjunct) {
  const bool below = applies(conjunct, Operation::Less) || applies(conjunct, Operation::LessOrEqual);
  if (!below && !applies(conjunct, Operation::Greater) && !applies(conjunct, Operation::GreaterOrEqual)) return {};
  const Expression& distance = conjunct.operands[below ? 0 : 1];
  const Expression& bound = conjunct.operands[below ? 1 : 0];
  if (distance.kind != Part::Distance || !std::ranges::all_of(distance.operands, isRole)) return {};
  if (!bound.constant->isNumber() || distance.operands[0].index == distance.operands[1].index) return {};
  return Nearness{distance.operands[0].index, distance.operands[1].index, bound.constant->asReal()};
}

std::vector<Equality> equalitiesIn(const Expression& conjunct) {
  std::vector<Equality> equalities;
  if (!applies(conjunct, Operation::Equal)) return equalities;
  for (const std::size_t side : {0, 1}) {
    const Expression& key = conjunct.operands[side];
    const Expression& probe = conjunct.operands[1 - side];
    const Expression& node = key.kind == Part::Attribute ? key.operands[0] : key;
    if (!isRole(node) || (rolesNamedBy(probe) & only(node.index)) != 0 || readsOtherNodes(probe)) continue;
    equalities.push_back({node.index, &key, &probe});
  }
  return equalities;
}

std::optional<Threshold> thresholdIn(const Expression& condition) {
  if (condition.kind == Part::And) return thresholdIn(condition.operands[0]);
  const std::optional<Operation> mirror = condition.kind == Part::Apply ? mirrored(condition.operation) : std::nullopt;
  if (!mirror) return std::nullopt;
  for (const std::size_t side : {0, 1}) {
    const Expression& state = condition.operands[side];
    const Expression& level = condition.operands[1 - side];
    if (readsState(state) && !readsRun(state) && !readsState(level) && readsRun(level)) {
      return Threshold{&state, side == 0 ? condition.operation : *mirror, &level};
    }
  }
  return std::nullopt;
}

bool readsState(const Expression& expression) { return anyPart(expression, isStateRead); }

bool readsRun(const Expression& expression) {
  return anyPart(expression, [](const Expression& part) {
    return part.kind == Part::Variable || (part.kind >= Part::Field && part.kind <= Part::PeerOf);
  });
}

}  // namespace termos
