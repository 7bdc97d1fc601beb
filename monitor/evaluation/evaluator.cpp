// A formula is evaluated by walking its tree. An evaluation error is a missing value, which each operator passes up.
//
// `compute` only jumps to the function for a node's kind. Those are kept from being inlined there, since every node
// would then pay to save the registers that the largest needs.
//
// The planner marks the parts of a quantifier's body that do not depend on its member (Formula::Hoisted). Such a part
// is computed when it is first reached, so it gives no error that plain evaluation would not. Its value is then kept
// with a stamp. Each depth of quantifier gets a new stamp when it takes its next member, and a kept value is good for
// as long as the stamp of the depth that it depends on stays the same.

#include "evaluation/evaluator.h"

#include <fmt/format.h>

#include <algorithm>

namespace termos {

using Kind = Expression::Kind;

namespace {

/// One that is hoisted is made only once.
bool combinesSets(const Formula& formula) {
  const Operation operation = formula.operation;
  return formula.kind == Kind::Apply && !formula.hoisted &&
         (operation == Operation::Union || operation == Operation::Intersection || operation == Operation::Difference);
}

/// Such an attribute needs neither its node's id nor a note of what was read.
bool isOfRole(const Formula& attribute) { return attribute.operands[0].kind == Kind::RoleId && !attribute.total; }

}  // namespace

[[gnu::noinline]] Value Evaluator::wrongKind(std::string_view wanted, Value found) {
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

std::optional<bool> Evaluator::passesFilters(const Scope& scope) {
  for (const Listener::Filter& filter : scope.listener->filters) {
    const Value field = scope.event->field(filter.field);
    if (field.isMissing()) return false;
    const bool isVariable = filter.value.kind == Kind::Variable;
    const Value wanted = isVariable ? scope.variable(filter.value.index) : evaluate(filter.value, scope);
    if (wanted.isMissing()) return std::nullopt;
    if (field != wanted) return false;
    if (checkedTotal(field).isMissing()) return std::nullopt;  // a variable would take a total that overflows
  }
  return scope.listener->where ? test(*scope.listener->where, scope) : true;
}

[[gnu::noinline]] Value Evaluator::recall(const Formula& formula, Formula::Hoisted hoisted, const Scope& scope) {
  if (hoisted_.size() <= hoisted.slot) hoisted_.resize(hoisted.slot + 1);
  const std::uint64_t stamp = stamps_[hoisted.depth];
  if (hoisted_[hoisted.slot].stamp != stamp) {
    const Value value = compute(formula, scope);
    hoisted_[hoisted.slot] = {stamp, value};
  }
  return hoisted_[hoisted.slot].value;
}

[[gnu::noinline]] Value Evaluator::compute(const Formula& formula, const Scope& scope) {
  switch (formula.kind) {
    case Kind::Constant:
      return formula.constant;
    case Kind::RoleId:
      return world_.nodes.idValue(scope.assignment.nodes[formula.index]);
    case Kind::Variable:
      return variable(formula, scope);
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
    case Kind::Bearing:
    case Kind::Inside:
      return place(formula, scope);
    case Kind::RowField:
    case Kind::HasRowField:
    case Kind::HasRow:
      return row(formula, scope);
    case Kind::Keys:
      return keys(formula, scope);
    case Kind::Nodes:
      return presentNodes();
    case Kind::Connected:
    case Kind::Hops:
      return path(formula, scope);
    case Kind::If:
      return choose(formula, scope);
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
    case Kind::Select:
    case Kind::Sum:
    case Kind::Closure:
    case Kind::Bind:
      return withBody(formula, scope);
    case Kind::Apply:
      break;
  }
  return apply(formula, scope);
}

[[gnu::noinline]] Value Evaluator::variable(const Formula& formula, const Scope& scope) {
  const Value value = scope.variable(formula.index);
  return value.isMissing() ? calculator_.fail("a variable is not bound") : value;
}

[[gnu::noinline]] Value Evaluator::choose(const Formula& formula, const Scope& scope) {
  const std::optional<bool> holds = truth(valueOf(formula.operands[0], scope));
  return holds ? valueOf(formula.operands[*holds ? 1 : 2], scope) : Value();
}

[[gnu::noinline]] Value Evaluator::readEvent(const Formula& formula, const Event& event) {
  if (formula.kind == Kind::TimeOf) return Value::duration(event.time);
  if (formula.kind == Kind::PeerOf)
    return event.peer == NodeId::None ? Value::text("") : world_.symbols.node(event.peer);
  const Value field = event.field(formula.name);
  if (formula.kind == Kind::HasField) return Value::boolean(!field.isMissing());
  if (!field.isMissing()) return checkedTotal(field);
  return calculator_.fail(
      fmt::format("'{}' has no field '{}'", world_.symbols.name(event.name), world_.symbols.name(formula.name)));
}

[[gnu::noinline]] Value Evaluator::connect(const Formula& formula, const Scope& scope) {
  const std::optional<bool> left = truth(valueOf(formula.operands[0], scope));
  if (!left) return {};
  if (*left == (formula.kind == Kind::Or)) return Value::boolean(formula.kind != Kind::And);
  const std::optional<bool> right = truth(valueOf(formula.operands[1], scope));
  return right ? Value::boolean(*right) : Value();
}

[[gnu::noinline]] Value Evaluator::list(const Formula& formula, const Scope& scope) {
  const std::span<Value> members = calculator_.arena().allocate<Value>(formula.operands.size());
  for (std::size_t i = 0; i < members.size(); ++i) {
    members[i] = valueOf(formula.operands[i], scope);
    if (members[i].isMissing()) return {};
  }
  return calculator_.makeSet(members);
}

/// As valueOf. A role's attribute is the commonest operand of all, and is read without a call.
[[gnu::always_inline]] inline Value Evaluator::operandValue(const Formula& formula, const Scope& scope) {
  if (formula.kind == Kind::Attribute && isOfRole(formula)) {
    const Value value = attributeOfRole(formula, scope);
    if (!value.isMissing()) return value;
  }
  return valueOf(formula, scope);
}

[[gnu::noinline]] Value Evaluator::apply(const Formula& formula, const Scope& scope) {
  const Operation operation = formula.operation;
  if (operation == Operation::Size || operation == Operation::Includes || operation == Operation::Excludes) {
    if (formula.operands[0].kind == Kind::Neighbours) return askOfNeighbours(formula, scope);
    if (operation != Operation::Size && combinesSets(formula.operands[0])) return askOfCombination(formula, scope);
  }
  const Value left = operandValue(formula.operands[0], scope);
  if (left.isMissing()) return left;
  if (operation == Operation::Not && left.kind() == Value::Kind::Boolean) return Value::boolean(!left.asBoolean());
  if (formula.operands.size() == 1) return calculator_.apply(operation, left);
  const Value right = operandValue(formula.operands[1], scope);
  if (right.isMissing()) return right;
  return operation == Operation::Equal ? Value::boolean(left == right) : calculator_.apply(operation, left, right);
}

/// `union(s, t) includes x` and its like, without making the set.
[[gnu::noinline]] Value Evaluator::askOfCombination(const Formula& formula, const Scope& scope) {
  const Formula& combination = formula.operands[0];
  std::array<Value, 2> sets;
  for (std::size_t i = 0; i < sets.size(); ++i) {
    sets[i] = valueOf(combination.operands[i], scope);
    if (sets[i].isMissing()) return {};
  }
  if (sets[0].kind() != Value::Kind::Set || sets[1].kind() != Value::Kind::Set) {
    return calculator_.apply(combination.operation, sets[0], sets[1]);  // For its error.
  }
  const Value sought = valueOf(formula.operands[1], scope);
  if (sought.isMissing()) return sought;
  const Value inFirst = calculator_.apply(Operation::Includes, sets[0], sought);
  if (inFirst.isMissing()) return inFirst;
  const bool inSecond = calculator_.apply(Operation::Includes, sets[1], sought).asBoolean();
  const bool included = combination.operation == Operation::Union
                            ? inFirst.asBoolean() || inSecond
                            : inFirst.asBoolean() && inSecond == (combination.operation == Operation::Intersection);
  return Value::boolean(included == (formula.operation == Operation::Includes));
}

Evaluator::NamedNode Evaluator::nodeOf(const Formula& formula, const Scope& scope) {
  const Value id = valueOf(formula, scope);
  if (formula.kind == Kind::RoleId) return {id, scope.assignment.nodes[formula.index]};
  if (!id.isNumber() && id.kind() != Value::Kind::Text) return {id.isMissing() ? id : wrongKind("a node", id)};
  const Node node = findNode(id);
  cellsRead_.push_back(cell::ofNode(node));
  return {id, node};
}

[[gnu::noinline]] Value Evaluator::attribute(const Formula& formula, const Scope& scope) {
  if (!isOfRole(formula)) return anyAttribute(formula, scope);
  const Value value = attributeOfRole(formula, scope);
  if (formula.kind == Kind::HasAttribute) return Value::boolean(!value.isMissing());
  return value.isMissing() ? anyAttribute(formula, scope) : value;
}

[[gnu::noinline]] Value Evaluator::anyAttribute(const Formula& formula, const Scope& scope) {
  const auto [id, node] = nodeOf(formula.operands[0], scope);
  if (id.isMissing()) return id;
  const Value value = node == Node::None ? Value() : world_.nodes.attribute(node, formula.name);
  if (formula.kind == Kind::HasAttribute) return Value::boolean(!value.isMissing());
  if (!value.isMissing()) return formula.total ? checkedTotal(value) : value;
  roleLacksAttribute_ = formula.operands[0].kind == Kind::RoleId;
  return calculator_.fail(
      fmt::format("node {} has no attribute '{}'", formatNodeId(id), Names::plain(world_.symbols.name(formula.name))));
}

[[gnu::noinline]] Value Evaluator::neighbours(const Formula& formula, const Scope& scope) {
  const auto [id, node] = nodeOf(formula.operands[0], scope);
  if (id.isMissing()) return id;
  if (node == Node::None) return Value::set({});
  const std::span<Value> members = calculator_.arena().allocate<Value>(world_.links->of(node).size());
  std::size_t count = 0;
  for (const Adjacent& link : world_.links->of(node)) {
    if (link.now != NameId::None) members[count++] = world_.nodes.idValue(link.peer);
  }
  return Value::set(members.first(count));
}

/// `size(neighbours(a))`, `neighbours(a) includes b` and `excludes`, without making a hub's set.
[[gnu::noinline]] Value Evaluator::askOfNeighbours(const Formula& formula, const Scope& scope) {
  const auto [id, node] = nodeOf(formula.operands[0].operands[0], scope);
  if (id.isMissing()) return id;
  if (formula.operation == Operation::Size) {
    return Value::integer(node == Node::None ? 0 : static_cast<std::int64_t>(world_.links->degree(node)));
  }
  const Value sought = valueOf(formula.operands[1], scope);
  if (sought.isMissing()) return sought;
  const Node peer = world_.nodes.find(sought);
  const Adjacent* link = node == Node::None || peer == Node::None ? nullptr : world_.links->find(node, peer);
  return Value::boolean((link != nullptr && link->now != NameId::None) == (formula.operation == Operation::Includes));
}

}  // namespace termos
