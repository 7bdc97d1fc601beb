#include "core/operations.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <numbers>
#include <optional>

namespace termos {
namespace {

using Kind = Value::Kind;
using Wide = __uint128_t;

constexpr std::string_view kOverflow = "the result overflows";
constexpr std::string_view kDivisionByZero = "division by zero";

std::uint64_t magnitude(std::int64_t number) {
  return number < 0 ? 0 - static_cast<std::uint64_t>(number) : static_cast<std::uint64_t>(number);
}

/// A finite number's size: mantissa × 10^exponent.
struct Decimal {
  std::uint64_t mantissa = 0;
  int exponent = 0;
};

/// Takes a real as it was written: as the shortest decimal that gives this double. The double itself would not do. The
/// one nearest to 1700000000.1 is 95 ns off, and the one nearest to 0.3 is a little less, so `5ns * 0.3` would round
/// down.
Decimal decimalOf(Value number) {
  if (number.kind() == Kind::Integer) return {magnitude(number.asInteger()), 0};
  const double size = std::abs(number.asReal());
  if (size < 0x1p63 && size == std::trunc(size)) return {static_cast<std::uint64_t>(size), 0};
  std::array<char, 32> text{};
  const char* end = std::to_chars(text.begin(), text.end(), size, std::chars_format::scientific).ptr;
  Decimal decimal;
  int digits = 0;
  const char* next = text.data();
  for (; *next != 'e'; ++next) {
    if (*next == '.') continue;
    decimal.mantissa = decimal.mantissa * 10 + static_cast<std::uint64_t>(*next - '0');
    ++digits;
  }
  std::from_chars(next + (next[1] == '+' ? 2 : 1), end, decimal.exponent);
  decimal.exponent -= digits - 1;
  return decimal;
}

/// numerator × 10^exponent / denominator, with ties rounded up. Empty when it is far beyond 64 bits.
std::optional<Wide> roundedQuotient(Wide numerator, Wide denominator, int exponent) {
  for (; exponent > 0; --exponent) {
    if (__builtin_mul_overflow(numerator, 10, &numerator)) return std::nullopt;
  }
  for (; exponent < 0; ++exponent) {
    if (__builtin_mul_overflow(denominator, 10, &denominator)) return 0;
  }
  return numerator / denominator + (numerator % denominator >= denominator - numerator % denominator ? 1 : 0);
}

/// The double nearest to the quotient. Converting an epoch-sized operand first would round twice.
double nearestQuotient(std::int64_t dividend, std::int64_t divisor) {
  if ((magnitude(dividend) | magnitude(divisor)) >> 53 == 0) {
    return static_cast<double>(dividend) / static_cast<double>(divisor);
  }
  const int shift = 63 + std::countl_zero(magnitude(dividend));
  const Wide widened = static_cast<Wide>(magnitude(dividend)) << shift;
  // The lowest bit stands for the remainder, so that what is just above a tie is not rounded as one.
  const Wide quotient = (widened / magnitude(divisor)) | (widened % magnitude(divisor) != 0 ? 1 : 0);
  const double size = std::ldexp(static_cast<double>(quotient), -shift);
  return (dividend < 0) != (divisor < 0) ? -size : size;
}

}  // namespace

std::string_view spelling(Operation operation) {
  constexpr std::array<std::string_view, 29> kSpellings = {
      "not", "-", "abs", "size", "sqrt", "floor",    "sin",      "cos",          "xor",         "=",
      "!=",  "<", "<=",  ">",    ">=",   "includes", "excludes", "includesAll",  "excludesAll", "+",
      "-",   "*", "/",   "mod",  "min",  "max",      "union",    "intersection", "difference"};
  return kSpellings[static_cast<std::size_t>(operation)];
}

Value Calculator::fail(std::string why) {
  error_ = std::move(why);
  return {};
}

Value Calculator::wrongKinds(Operation operation, Value left, Value right) {
  return fail(fmt::format("'{}' cannot take {} and {}", spelling(operation), describeKind(left.kind()),
                          describeKind(right.kind())));
}

Value Calculator::makeSet(std::span<Value> members) {
  for (const Value& member : members) {
    if (member.kind() == Kind::Set || member.kind() == Kind::Duration) {
      return fail(fmt::format("a set cannot hold {}", describeKind(member.kind())));
    }
  }
  return Value::set(members);
}

Value Calculator::applyToAny(Operation operation, Value left, Value right) {
  if (operation <= Operation::Cos) return applyToOne(operation, left);
  switch (operation) {
    case Operation::Xor:
      if (left.kind() != Kind::Boolean || right.kind() != Kind::Boolean) return wrongKinds(operation, left, right);
      return Value::boolean(left.asBoolean() != right.asBoolean());
    case Operation::Equal:
    case Operation::NotEqual:
      return Value::boolean((left == right) == (operation == Operation::Equal));
    case Operation::Less:
    case Operation::LessOrEqual:
    case Operation::Greater:
    case Operation::GreaterOrEqual:
    case Operation::Min:
    case Operation::Max:
      return order(operation, left, right);
    case Operation::Add:
    case Operation::Subtract:
    case Operation::Multiply:
    case Operation::Divide:
    case Operation::Modulo:
      if (!left.isNumber() || !right.isNumber()) return applyToDurations(operation, left, right);
      if (left.kind() == Kind::Real || right.kind() == Kind::Real) {
        return applyToReals(operation, left.asReal(), right.asReal());
      }
      return applyToIntegers(operation, left.asInteger(), right.asInteger());
    default:
      return applyToSets(operation, left, right);
  }
}

Value Calculator::applyToOne(Operation operation, Value operand) {
  if (operation == Operation::Not && operand.kind() == Kind::Boolean) return Value::boolean(!operand.asBoolean());
  if (operation == Operation::Size && operand.kind() == Kind::Set) return Value::integer(std::ssize(operand.asSet()));
  if (operation == Operation::Negate || operation == Operation::Abs) {
    const bool keepsSign = operation == Operation::Abs && operand.asReal() >= 0;
    if (operand.isNumber()) return apply(Operation::Multiply, operand, Value::integer(keepsSign ? 1 : -1));
    if (operand.kind() == Kind::Duration) {
      return keepsSign ? operand : apply(Operation::Subtract, Value::duration(0), operand);
    }
  }
  if (operation >= Operation::Sqrt && operand.isNumber()) return applyFunction(operation, operand);
  return fail(fmt::format("'{}' cannot take {}", spelling(operation), describeKind(operand.kind())));
}

Value Calculator::applyFunction(Operation operation, Value number) {
  const double real = number.asReal();
  if (operation == Operation::Sqrt) {
    return real < 0 ? fail(fmt::format("{} has no square root", formatValue(number))) : Value::real(std::sqrt(real));
  }
  if (operation == Operation::Floor) {
    if (number.kind() == Kind::Integer) return number;
    const bool fits = real >= -0x1p63 && real < 0x1p63;
    return fits ? Value::integer(static_cast<std::int64_t>(std::floor(real))) : fail(std::string(kOverflow));
  }
  const double radians = real * (std::numbers::pi / 180);
  return Value::real(operation == Operation::Sin ? std::sin(radians) : std::cos(radians));
}

Value Calculator::order(Operation operation, Value left, Value right) {
  const bool durations = left.kind() == Kind::Duration && right.kind() == Kind::Duration;
  if (!durations && !(left.isNumber() && right.isNumber())) return wrongKinds(operation, left, right);
  const std::weak_ordering order = left <=> right;
  switch (operation) {
    case Operation::Less:
      return Value::boolean(order < 0);
    case Operation::LessOrEqual:
      return Value::boolean(order <= 0);
    case Operation::Greater:
      return Value::boolean(order > 0);
    case Operation::GreaterOrEqual:
      return Value::boolean(order >= 0);
    case Operation::Min:
      return order <= 0 ? left : right;
    default:
      return order >= 0 ? left : right;
  }
}

Value Calculator::applyToSets(Operation operation, Value left, Value right) {
  if (left.kind() != Kind::Set) return wrongKinds(operation, left, right);
  const std::span<const Value> first = left.asSet();
  const auto inFirst = [&](const Value& value) { return std::binary_search(first.begin(), first.end(), value); };
  if (operation == Operation::Includes || operation == Operation::Excludes) {
    return Value::boolean(inFirst(right) == (operation == Operation::Includes));
  }
  if (right.kind() != Kind::Set) return wrongKinds(operation, left, right);
  const std::span<const Value> second = right.asSet();
  if (operation == Operation::IncludesAll) return Value::boolean(std::all_of(second.begin(), second.end(), inFirst));
  if (operation == Operation::ExcludesAll) return Value::boolean(std::none_of(second.begin(), second.end(), inFirst));

  // A few members are looked up in a large set, rather than merged with it.
  constexpr std::size_t kFarLarger = 16;
  const bool fewFirst = operation != Operation::Union && first.size() * kFarLarger < second.size();
  if (fewFirst || (operation == Operation::Intersection && second.size() * kFarLarger < first.size())) {
    const std::span<Value> kept = arena_.allocate<Value>(std::min(first.size(), second.size()));
    std::size_t count = 0;
    for (const Value& member : fewFirst ? first : second) {
      const auto [equal, above] = std::ranges::equal_range(fewFirst ? second : first, member, std::less<>());
      if ((equal != above) == (operation == Operation::Intersection)) kept[count++] = fewFirst ? member : *equal;
    }
    return Value::set(kept.first(count));
  }

  const std::span<Value> room = arena_.allocate<Value>(first.size() + second.size());
  auto end = room.begin();
  if (operation == Operation::Union) {
    end = std::set_union(first.begin(), first.end(), second.begin(), second.end(), end);
  } else if (operation == Operation::Intersection) {
    end = std::set_intersection(first.begin(), first.end(), second.begin(), second.end(), end);
  } else {
    end = std::set_difference(first.begin(), first.end(), second.begin(), second.end(), end);
  }
  return Value::set({room.begin(), end});
}

Value Calculator::applyToIntegers(Operation operation, std::int64_t left, std::int64_t right) {
  std::int64_t result = 0;
  bool overflows = false;
  if (operation == Operation::Add) {
    overflows = __builtin_add_overflow(left, right, &result);
  } else if (operation == Operation::Subtract) {
    overflows = __builtin_sub_overflow(left, right, &result);
  } else if (operation == Operation::Multiply) {
    overflows = __builtin_mul_overflow(left, right, &result);
  } else if (right == 0) {
    return fail(std::string(kDivisionByZero));
  } else if (operation == Operation::Divide) {
    return Value::real(nearestQuotient(left, right));
  } else if (right != -1) {  // The processor traps on the smallest integer modulo -1.
    result = left % right;
    if (result != 0 && (result < 0) != (right < 0)) result += right;
  }
  return overflows ? fail(std::string(kOverflow)) : Value::integer(result);
}

Value Calculator::applyToReals(Operation operation, double left, double right) {
  double result = 0;
  if (operation == Operation::Add) {
    result = left + right;
  } else if (operation == Operation::Subtract) {
    result = left - right;
  } else if (operation == Operation::Multiply) {
    result = left * right;
  } else if (right == 0) {
    return fail(std::string(kDivisionByZero));
  } else if (operation == Operation::Divide) {
    result = left / right;
  } else {
    result = std::fmod(left, right);
    if (result != 0 && (result < 0) != (right < 0)) result += right;
  }
  return std::isfinite(result) ? Value::real(result) : fail("the result is not finite");
}

Value Calculator::applyToDurations(Operation operation, Value left, Value right) {
  const bool scales = operation == Operation::Multiply || operation == Operation::Divide;
  if (left.kind() == Kind::Duration && right.isNumber() && scales) return scale(operation, left.asDuration(), right);
  if (left.isNumber() && right.kind() == Kind::Duration && operation == Operation::Multiply) {
    return scale(operation, right.asDuration(), left);
  }
  if (left.kind() != Kind::Duration || right.kind() != Kind::Duration || operation == Operation::Multiply) {
    return wrongKinds(operation, left, right);
  }
  const Value result = applyToIntegers(operation, left.asDuration(), right.asDuration());
  return result.kind() == Kind::Integer ? Value::duration(result.asInteger()) : result;
}

// In integers throughout: a double holds an epoch-sized time only to about 200 ns.
Value Calculator::scale(Operation operation, Duration duration, Value number) {
  if (!std::isfinite(number.asReal())) return fail("the result is not finite");
  const auto [mantissa, exponent] = decimalOf(number);
  if (operation == Operation::Divide && mantissa == 0) return fail(std::string(kDivisionByZero));
  const Wide size = magnitude(duration);
  const std::optional<Wide> result = operation == Operation::Multiply ? roundedQuotient(size * mantissa, 1, exponent)
                                                                      : roundedQuotient(size, mantissa, -exponent);
  if (!result || *result > static_cast<Wide>(kAfterAll)) return fail(std::string(kOverflow));
  const auto rounded = static_cast<Duration>(*result);
  return Value::duration((duration < 0) != (number.asReal() < 0) ? -rounded : rounded);
}

}  // namespace termos
