#include "language/conditions.h"

#include <algorithm>
#include <bit>
#include <cmath>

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

bool isNetworkRead(const Expression& part) {
  return (part.kind >= Part::RowField && part.kind <= Part::Hops) || part.kind == Part::Closure;
}

bool isStateRead(const Expression& part) {
  return (part.kind >= Part::Attribute && part.kind <= Part::Inside) || isNetworkRead(part);
}

bool isLinkRead(const Expression& part) {
  return part.kind == Part::Neighbours || part.kind == Part::Connected || part.kind == Part::Hops;
}

Expression equation(Expression left, const Expression& right, Span span) {
  return {.kind = Part::Apply, .operation = Operation::Equal, .operands = {std::move(left), right}, .span = span};
}

void addConjunctsOfRow(const Constraint& row, std::vector<Expression>& conjuncts) {
  const auto read = [&](Part kind, const std::string& field) {
    const Expression role{.kind = Part::RoleId, .index = row.role};
    return Expression{
        .kind = kind, .name = field, .operands = {role, row.key.value}, .span = row.span, .table = row.key.name};
  };
  const bool relates = relatesByRow(row);
  const auto isTold = [&](const Expression& value) {
    return relates && (isUnknown(value) || value.kind == Part::Constant);
  };
  if (!isTold(row.key.value)) conjuncts.push_back(read(Part::HasRow, ""));
  for (const Pattern& field : row.fields) {
    if (!isTold(field.value)) conjuncts.push_back(equation(read(Part::RowField, field.name), field.value, row.span));
  }
}

bool isEventRead(const Expression& part) { return part.kind >= Part::Field && part.kind <= Part::PeerOf; }

/// In the order of evaluation.
std::vector<const Expression*> operandsOfAnd(const Expression& expression) {
  if (expression.kind != Part::And) return {&expression};
  std::vector<const Expression*> operands = operandsOfAnd(expression.operands[0]);
  std::ranges::copy(operandsOfAnd(expression.operands[1]), std::back_inserter(operands));
  return operands;
}

bool readsOtherNodes(const Expression& expression) {
  return anyPart(expression, [](const Expression& part) {
    return isNetworkRead(part) || (isStateRead(part) && !std::ranges::all_of(part.operands, isRole));
  });
}

}  // namespace

std::vector<Expression> conjunctsOf(const Constraint& constraint) {
  std::vector<Expression> conjuncts;
  if (constraint.kind == Constraint::Kind::Where) addConjuncts(constraint.condition, false, conjuncts);
  if (constraint.kind == Constraint::Kind::Attribute && constraint.pattern.value.kind != Part::Variable) {
    const Expression role{.kind = Part::RoleId, .index = constraint.role};
    const Expression attribute{.kind = Part::Attribute, .name = constraint.pattern.name, .operands = {role}};
    conjuncts.push_back(equation(attribute, constraint.pattern.value, constraint.span));
  }
  if (constraint.kind == Constraint::Kind::Row) addConjunctsOfRow(constraint, conjuncts);
  return conjuncts;
}

bool isUnknown(const Expression& expression) { return isRole(expression) || expression.kind == Part::Variable; }

bool relatesByRow(const Constraint& constraint) {
  return constraint.kind == Constraint::Kind::Row &&
         (isUnknown(constraint.key.value) || std::ranges::any_of(constraint.fields, isUnknown, &Pattern::value));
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
  const Role a = distance.operands[0].index;
  const Role b = distance.operands[1].index;
  if (a == b) return {};
  if (bound.constant->isNumber()) {
    const bool strict = applies(conjunct, Operation::Less) || applies(conjunct, Operation::Greater);
    const double metres = bound.constant->asReal();
    return Nearness{a, b, &bound, strict ? std::nextafter(metres, -HUGE_VAL) : metres};
  }
  if (readsRun(bound) || readsOtherNodes(bound) || anyPart(bound, isLinkRead)) return {};
  if (rolesNamedBy(bound) == only(a)) return Nearness{a, b, &bound};
  if (rolesNamedBy(bound) == only(b)) return Nearness{b, a, &bound};
  return {};
}

std::optional<Farness> farnessIn(const Expression& conjunct) {
  const Expression opposite = negationOf(conjunct);
  const std::optional<Nearness> near = nearnessIn(opposite);
  if (!near || !near->metres) return std::nullopt;
  return Farness{near->a, near->b, *near->metres};
}

std::optional<double> impliedRange(const Scenario& scenario) {
  std::optional<double> range;
  for (const Configuration& configuration : scenario.configurations) {
    const bool isFirst = &configuration == &scenario.configurations.front();
    for (const Constraint& constraint : configuration.constraints) {
      if (constraint.kind == Constraint::Kind::Link || constraint.kind == Constraint::Kind::NoLink) return std::nullopt;
      if (isFirst && (constraint.pattern.value.kind == Part::Variable || relatesByRow(constraint))) return std::nullopt;
      for (const Expression& conjunct : conjunctsOf(constraint)) {
        if (anyPart(conjunct, isLinkRead)) return std::nullopt;
        if (!isFirst || std::popcount(rolesNamedBy(conjunct)) <= 1) continue;
        const std::optional<Farness> far = farnessIn(conjunct);
        if (!far || far->metres != range.value_or(far->metres)) return std::nullopt;
        range = far->metres;
      }
    }
  }
  return range;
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
  const Expression& first = *operandsOfAnd(condition).front();
  const std::optional<Operation> mirror = first.kind == Part::Apply ? mirrored(first.operation) : std::nullopt;
  if (!mirror || !readsRun(condition)) return std::nullopt;
  for (const std::size_t side : {0, 1}) {
    const Expression& state = first.operands[side];
    const Expression& level = first.operands[1 - side];
    if (readsState(state) && !readsRun(state) && !readsState(level)) {
      return Threshold{&state, side == 0 ? first.operation : *mirror, &level};
    }
  }
  return std::nullopt;
}

Sieve sieveOf(const EventForm& form) {
  Sieve sieve;
  if (!form.where || !form.label || !std::ranges::all_of(patternsOf(form), &Pattern::simple)) return sieve;
  const auto isOfEvent = [&](const Expression& part) { return isEventRead(part) && part.index == *form.label; };
  const auto isOfRun = [&](const Expression& part) {
    return isRole(part) || isStateRead(part) || part.kind == Part::Variable || (isEventRead(part) && !isOfEvent(part));
  };
  for (const Expression* part : operandsOfAnd(*form.where)) {
    if (!anyPart(*part, isOfRun)) {
      sieve.ofEvent.push_back(part);
      continue;
    }
    if (!applies(*part, Operation::Equal)) break;
    for (const std::size_t side : {0, 1}) {
      const Expression& key = part->operands[side];
      const Expression& value = part->operands[1 - side];
      if (anyPart(key, isOfRun) || !anyPart(key, isOfEvent) || readsState(value) || anyPart(value, isOfEvent)) continue;
      sieve.key = &key;
      sieve.value = &value;
    }
    break;
  }
  return sieve;
}

bool readsNetwork(const Expression& expression) { return anyPart(expression, isNetworkRead); }

bool readsState(const Expression& expression) { return anyPart(expression, isStateRead); }

bool readsRun(const Expression& expression) {
  return anyPart(expression, [](const Expression& part) { return part.kind == Part::Variable || isEventRead(part); });
}

}  // namespace termos
