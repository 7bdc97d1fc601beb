#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/arena.h"
#include "core/value.h"

namespace termos {

/// The operators and functions whose result depends on the values of all their operands, and on nothing else.
enum class Operation : std::uint8_t {
  // One operand.
  Not,
  Negate,
  Abs,
  Size,
  Sqrt,
  Floor,
  Sin,
  Cos,
  // Two operands.
  Xor,
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  Includes,
  Excludes,
  IncludesAll,
  ExcludesAll,
  Add,
  Subtract,
  Multiply,
  Divide,
  Modulo,
  Min,
  Max,
  Union,
  Intersection,
  Difference,
};

/// As a scenario writes it: "+", "includes", "size".
std::string_view spelling(Operation operation);

/// Computes values. After an evaluation error the result is missing and error() says why.
class Calculator {
 public:
  /// `right` is ignored by the operations with one operand.
  Value apply(Operation operation, Value left, Value right = {}) {
    const Value result = applyToPlainNumbers(operation, left, right);
    return result.isMissing() ? applyToAny(operation, left, right) : result;
  }
  /// The set `[a, b, …]`, which lives in `members`.
  Value makeSet(std::span<Value> members);

  Value fail(std::string why);
  const std::string& error() const { return error_; }

  /// Holds the sets that were computed, until its owner resets it.
  Arena& arena() { return arena_; }

 private:
  /// The usual cases, small enough to be inlined. Missing for all others, errors too.
  static Value applyToPlainNumbers(Operation operation, Value left, Value right);
  Value applyToAny(Operation operation, Value left, Value right);
  Value applyToOne(Operation operation, Value operand);
  Value applyFunction(Operation operation, Value number);
  Value order(Operation operation, Value left, Value right);
  Value applyToSets(Operation operation, Value left, Value right);
  Value applyToIntegers(Operation operation, std::int64_t left, std::int64_t right);
  Value applyToReals(Operation operation, double left, double right);
  Value applyToDurations(Operation operation, Value left, Value right);
  Value scale(Operation operation, Duration duration, Value number);
  Value wrongKinds(Operation operation, Value left, Value right);

  Arena arena_;
  std::string error_;
};

inline Value Calculator::applyToPlainNumbers(Operation operation, Value left, Value right) {
  const auto fitsDouble = [](Value value) {
    constexpr std::int64_t kLargest = std::int64_t{1} << 53;
    return value.kind() == Value::Kind::Real ||
           (value.kind() == Value::Kind::Integer && value.asInteger() >= -kLargest && value.asInteger() <= kLargest);
  };
  if (!fitsDouble(left) || !fitsDouble(right)) return {};
  const double first = left.asReal();
  const double second = right.asReal();
  const auto real = [&](double result) {
    const bool anyReal = left.kind() == Value::Kind::Real || right.kind() == Value::Kind::Real;
    return anyReal && std::isfinite(result) ? Value::real(result) : Value();
  };
  switch (operation) {
    case Operation::Equal:
      return Value::boolean(first == second);
    case Operation::NotEqual:
      return Value::boolean(first != second);
    case Operation::Less:
      return Value::boolean(first < second);
    case Operation::LessOrEqual:
      return Value::boolean(first <= second);
    case Operation::Greater:
      return Value::boolean(first > second);
    case Operation::GreaterOrEqual:
      return Value::boolean(first >= second);
    case Operation::Min:
      return first <= second ? left : right;
    case Operation::Max:
      return first >= second ? left : right;
    case Operation::Add:
      return real(first + second);
    case Operation::Subtract:
      return real(first - second);
    case Operation::Multiply:
      return real(first * second);
    case Operation::Divide:
      return real(first / second);
    default:
      return {};
  }
}

}  // namespace termos
