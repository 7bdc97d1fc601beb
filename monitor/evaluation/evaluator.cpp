#include "evaluation/evaluator.h"

#include <fmt/format.h>

namespace termos {

using Kind = Expression::Kind;

Value Evaluator::wrongKind(std::string_view wanted, Value found) {
  return calculator_.fail(fmt::format("expected {}, found {}", wanted, formatValue(found)));
}

std::optional<Time> Evaluator::dueTime(const Formula& formula, const Scope& scope, Time now) {
  const Value length = evaluate(formula, scope);
  if (length.isMissing()) return std::nullopt;
  Time due = 0;
  if (length.kind() != Value::Kind::Duration || length.asDuration() < 0) {
    wrongKind("a duration that is not negative", length);
  } else if (__builtin_add_overflow(now, length.asDuration(), &due)) {
    calculator_.fail("the due time overflows");
  } else {
    return due;
  }
  return std::nullopt;
}

Value Evaluator::valueOf(const Formula& formula, const Scope& scope) {
  switch (formula.kind) {
    case Kind::Constant:
      return formula.constant;
    case Kind::RoleId:
      return nodes_.idValue(scope.assignment.nodes[formula.index]);
    case Kind::Variable: {
      const Value value = scope.variable(formula.index);
      return value.isMissing() ? calculator_.fail("a variable is not bound") : value;
    }
    case Kind::Member:
      return members_[formula.index];
    case Kind::Field:
    case Kind::HasField:
    case Kind::TimeOf:
    case Kind::PeerOf:

      return readEvent(formula, *scope.labels[formula.index]);
    case Kind::Attribute:
    case Kind::HasAttribute:
      return attribute(formula, scope);
    case Kind::Distance:
      return distance(formula, scope);
    case Kind::Neighbours:
      return neighbours(formula, scope);
    case Kind::List:
      return list(formula, scope);
    case Kind::And:
    case Kind::Or:
    case Kind::Implies:
      return connect(formula, scope);
    case Kind::ForAll:
    case Kind::Exists:
      return quantify(formula, scope);
    case Kind::Apply:
      break;
  }
  return apply(formula, scope);
}

Value Evaluator::readEvent(const Formula& formula, const Event& event) {
  if (formula.kind == Kind::TimeOf) return Value::duration(event.time);
  if (formula.kind == Kind::PeerOf) return event.peer == NodeId::None ? Value::text("") : symbols_.node(event.peer);
  const Value field = event.field(formula.name);
  if (formula.kind == Kind::HasField) return Value::boolean(!field.isMissing());
  if (!field.isMissing()) return field;
  return calculator_.fail(
      fmt::format("'{}' has no field '{}'", symbols_.name(event.name), symbols_.name(formula.name)));
}

Value Evaluator::connect(const Formula& formula, const Scope& scope) {
  const std::optional<bool> left = truth(valueOf(formula.operands[0], scope));
  if (!left) return {};
  if (*left == (formula.kind == Kind::Or)) return Value::boolean(formula.kind != Kind::And);
  const std::optional<bool> right = truth(valueOf(formula.operands[1], scope));
  return right ? Value::boolean(*right) : Value();
}

Value Evaluator::quantify(const Formula& formula, const Scope& scope) {
  const Value set = valueOf(formula.operands[0], scope);
  if (set.kind() != Value::Kind::Set) return set.isMissing() ? set : wrongKind("a set", set);
  if (members_.size() <= formula.index) members_.resize(formula.index + 1);
  std::size_t satisfied = 0;
  for (const Value& member : set.asSet()) {
    members_[formula.index] = member;
    const std::optional<bool> holds = truth(valueOf(formula.operands[1], scope));
    if (!holds) return {};
    satisfied += *holds ? 1 : 0;
  }
  return Value::boolean(formula.kind == Kind::ForAll ? satisfied == set.asSet().size() : satisfied > 0);
}

Value Evaluator::list(const Formula& formula, const Scope& scope) {
  const std::span<Value> members = calculator_.arena().allocate<Value>(formula.operands.size());
  for (std::size_t i = 0; i < members.size(); ++i) {
    members[i] = valueOf(formula.operands[i], scope);
    if (members[i].isMissing()) return {};
  }
  return calculator_.makeSet(members);
}

Value Evaluator::apply(const Formula& formula, const Scope& scope) {
  const Value left = valueOf(formula.operands[0], scope);
  if (left.isMissing()) return left;
  if (formula.operands.size() == 1) return calculator_.apply(formula.operation, left);
  const Value right = valueOf(formula.operands[1], scope);
  return right.isMissing() ? right : calculator_.apply(formula.operation, left, right);
}

Evaluator::NamedNode Evaluator::nodeOf(const Formula& formula, const Scope& scope) {
  const Value id = valueOf(formula, scope);
  if (formula.kind == Kind::RoleId) return {id, scope.assignment.nodes[formula.index]};
  if (id.isNumber() || id.kind() == Value::Kind::Text) return {id, nodes_.find(id)};
  return {id.isMissing() ? id : wrongKind("a node", id)};
}

Value Evaluator::attribute(const Formula& formula, const Scope& scope) {
  const auto [id, node] = nodeOf(formula.operands[0], scope);
  if (id.isMissing()) return id;
  const Value value = node == Node::None ? Value() : nodes_.attribute(node, formula.name);
  if (formula.kind == Kind::HasAttribute) return Value::boolean(!value.isMissing());
  if (!value.isMissing()) return value;
  return calculator_.fail(fmt::format("node {} has no attribute '{}'", formatNodeId(id), symbols_.name(formula.name)));
}

Value Evaluator::distance(const Formula& formula, const Scope& scope) {
  std::array<Position, 2> ends;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const auto [id, node] = nodeOf(formula.operands[i], scope);
    if (id.isMissing()) return id;
    if (node == Node::None || !nodes_.hasPosition(node)) {
      return calculator_.fail(fmt::format("node {} has no position", formatNodeId(id)));
    }
    ends[i] = nodes_.position(node);
  }
  const double metres = std::sqrt(squaredDistance(ends[0], ends[1]));
  return std::isfinite(metres) ? Value::real(metres) : calculator_.fail("the distance is not finite");
}

Value Evaluator::neighbours(const Formula& formula, const Scope& scope) {
  const auto [id, node] = nodeOf(formula.operands[0], scope);
  if (id.isMissing()) return id;
  if (node == Node::None) return Value::set({});
  const std::span<Value> members = calculator_.arena().allocate<Value>(links_->of(node).size());
  std::size_t count = 0;
  for (const Adjacent& link : links_->of(node)) {
    if (link.now != NameId::None) members[count++] = nodes_.idValue(link.peer);
  }
  return Value::set(members.first(count));
}

}  // namespace termos
