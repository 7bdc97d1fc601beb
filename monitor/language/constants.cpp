#include "language/constants.h"

#include <fmt/format.h>

#include "language/walk.h"

namespace termos {
namespace {

using ExpressionKind = Expression::Kind;

/// Nested quantifiers, and params made of params, can ask for far more work than their text is long.
constexpr std::size_t kMaxWork = 10'000'000;

}  // namespace

bool isConstant(const Expression& expression, std::uint32_t depth) {
  return !anyPart(expression, [&](const Expression& part) {
    if (part.kind == ExpressionKind::Member) return part.index < depth;
    // A closure goes on only from nodes that are present.
    return part.kind == ExpressionKind::Closure ||
           (part.kind != ExpressionKind::Constant && part.kind < ExpressionKind::If);
  });
}

bool isRefused(const Expression& expression) {
  return anyPart(expression, [](const Expression& part) {
    return part.kind == ExpressionKind::Constant && part.constant->isMissing();
  });
}

void ConstantFolder::fold(Expression& expression, std::uint32_t depth) {
  if (!isConstant(expression, depth)) return;
  members_.resize(depth);
  const Value value = evaluate(expression);
  if (!value.isMissing()) {
    expression = {.constant = OwnedValue(value), .span = writtenAt(expression), .call = expression.call};
  }
  calculator_.arena().reset();
}

std::string ConstantFolder::whyNoValue(const Expression& expression) {
  members_.clear();
  evaluate(expression);
  return calculator_.error();
}

Value ConstantFolder::evaluate(const Expression& expression) {
  const Value value = evaluateByKind(expression);
  work_ += 1 + value.borrowedSize() / sizeof(Value);
  if (work_ > kMaxWork) {
    reporter_.giveUp(expression.span, fmt::format("the file's constants take more than {} steps to compute", kMaxWork),
                     "use smaller sets, or fewer quantifiers inside each other");
  }
  return value;
}

Value ConstantFolder::evaluateByKind(const Expression& expression) {
  switch (expression.kind) {
    case ExpressionKind::Constant:
      return *expression.constant;
    case ExpressionKind::Member:
      return members_[expression.index];
    case ExpressionKind::List:
    case ExpressionKind::Apply:
      return evaluateOperands(expression);
    case ExpressionKind::And:
    case ExpressionKind::Or:
    case ExpressionKind::Implies:
      return evaluateConnective(expression);
    case ExpressionKind::If: {
      const Value truth = evaluateCondition(expression.operands[0]);
      return truth.isMissing() ? truth : evaluate(expression.operands[truth.asBoolean() ? 1 : 2]);
    }
    case ExpressionKind::Bind: {
      const Value argument = evaluate(expression.operands[0]);
      return argument.isMissing() ? argument : evaluateBody(expression, argument);
    }
    default:
      return evaluateQuantifier(expression);
  }
}

Value ConstantFolder::evaluateOperands(const Expression& expression) {
  const std::span<Value> values = calculator_.arena().allocate<Value>(expression.operands.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = evaluate(expression.operands[i]);
    if (values[i].isMissing()) return {};
  }
  if (expression.kind == ExpressionKind::List) return calculator_.makeSet(values);
  return calculator_.apply(expression.operation, values.front(), values.back());
}

Value ConstantFolder::evaluateConnective(const Expression& expression) {
  const Value left = evaluateCondition(expression.operands[0]);
  if (left.isMissing()) return left;
  const bool settled = left.asBoolean() == (expression.kind == ExpressionKind::Or);
  return settled ? Value::boolean(expression.kind != ExpressionKind::And) : evaluateCondition(expression.operands[1]);
}

Value ConstantFolder::evaluateQuantifier(const Expression& expression) {
  const Value set = evaluate(expression.operands[0]);
  if (set.kind() != Value::Kind::Set) return set.isMissing() ? set : calculator_.fail("a quantifier needs a set");
  const std::span<Value> chosen =
      calculator_.arena().allocate<Value>(expression.kind == ExpressionKind::Select ? set.asSet().size() : 0);
  std::size_t held = 0;
  Value sum = Value::integer(0);
  for (const Value& member : set.asSet()) {
    const Value value = evaluateBody(expression, member);
    if (value.isMissing()) return value;
    if (expression.kind == ExpressionKind::Sum) {
      sum = calculator_.apply(Operation::Add, sum, value);
      if (sum.isMissing()) return sum;
    } else if (value.asBoolean()) {
      if (!chosen.empty()) chosen[held] = member;
      ++held;
    }
  }
  if (expression.kind == ExpressionKind::Sum) return sum;
  if (expression.kind == ExpressionKind::Select) return calculator_.makeSet(chosen.first(held));
  return Value::boolean(expression.kind == ExpressionKind::ForAll ? held == set.asSet().size() : held > 0);
}

Value ConstantFolder::evaluateBody(const Expression& expression, Value member) {
  const bool isCondition = expression.kind != ExpressionKind::Sum && expression.kind != ExpressionKind::Bind;
  members_.push_back(member);
  const Value value = isCondition ? evaluateCondition(expression.operands[1]) : evaluate(expression.operands[1]);
  members_.pop_back();
  return value;
}

Value ConstantFolder::evaluateCondition(const Expression& expression) {
  const Value value = evaluate(expression);
  if (value.isMissing() || value.kind() == Value::Kind::Boolean) return value;
  return calculator_.fail(fmt::format("a condition cannot be {}", describeKind(value.kind())));
}

}  // namespace termos
