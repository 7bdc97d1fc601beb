// Integers and durations are computed as exact fractions, then rounded and checked for overflow in one place.

#include "checker/arithmetic.h"

#include <array>
#include <boost/multiprecision/cpp_int.hpp>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>

namespace termos::reference {
namespace {

using Big = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

struct Fraction {
  Big above;
  Big below = 1;
};

/// A real counts as the shortest decimal that gives it.
Fraction exactly(const Value& number) {
  if (number.kind == Value::Kind::Integer) return {number.whole};
  const auto real = static_cast<double>(asNumber(number));
  std::array<char, 400> text{};
  const char* end = std::to_chars(text.begin(), text.end(), std::abs(real), std::chars_format::fixed).ptr;
  Fraction fraction;
  bool afterPoint = false;
  for (const char digit : std::string_view(text.data(), end)) {
    if (afterPoint) fraction.below *= 10;
    if (digit != '.') fraction.above = fraction.above * 10 + (digit - '0');
    afterPoint = afterPoint || digit == '.';
  }
  if (real < 0) fraction.above = -fraction.above;
  return fraction;
}

/// With so many decimals that cutting off the rest cannot change which real is nearest.
Value quotientOf(const Big& left, const Big& right) {
  if (right == 0) throw EvaluationError();
  return makeReal(std::stod((left * pow(Big(10), 150) / right).str() + "e-150"));
}

/// To the nearest, ties away from zero.
std::int64_t rounded(const Fraction& exact) {
  if (exact.below == 0) throw EvaluationError();
  const Big size = (2 * abs(exact.above) + abs(exact.below)) / (2 * abs(exact.below));
  const Big result = size * exact.above.sign() * exact.below.sign();
  if (result < INT64_MIN || result > INT64_MAX) throw EvaluationError();
  return result.convert_to<std::int64_t>();
}

std::int64_t calculateWhole(char sign, const Big& left, const Big& right) {
  if (sign == '+') return rounded({left + right});
  if (sign == '-') return rounded({left - right});
  if (sign == '*') return rounded({left * right});
  if (right == 0) throw EvaluationError();
  return rounded({(left % right + right) % right});
}

Value calculateReal(char sign, double left, double right) {
  if (sign == '+') return makeReal(left + right);
  if (sign == '-') return makeReal(left - right);
  if (sign == '*') return makeReal(left * right);
  if (right == 0) throw EvaluationError();
  if (sign == '/') return makeReal(left / right);
  const double rest = std::fmod(left, right);
  return makeReal(rest != 0 && (rest < 0) != (right < 0) ? rest + right : rest);
}

Value calculateDuration(char sign, Nanoseconds left, const Value& right) {
  if (right.kind == Value::Kind::Duration && sign != '*') {
    if (sign == '/') return quotientOf(left, right.whole);
    return makeDuration(calculateWhole(sign, left, right.whole));
  }
  const Fraction factor = exactly(right);
  if (sign == '*') return makeDuration(rounded({left * factor.above, factor.below}));
  if (sign == '/') return makeDuration(rounded({left * factor.below, factor.above}));
  throw EvaluationError();
}

}  // namespace

Value calculate(char sign, const Value& left, const Value& right) {
  if (left.kind == Value::Kind::Duration) return calculateDuration(sign, left.whole, right);
  if (right.kind == Value::Kind::Duration && sign == '*') return calculateDuration(sign, right.whole, left);
  if (left.kind == Value::Kind::Integer && right.kind == Value::Kind::Integer) {
    if (sign == '/') return quotientOf(left.whole, right.whole);
    return makeInteger(calculateWhole(sign, left.whole, right.whole));
  }
  return calculateReal(sign, static_cast<double>(asNumber(left)), static_cast<double>(asNumber(right)));
}

Value negated(const Value& value) { return calculate('*', value, makeInteger(-1)); }

bool less(const Value& left, const Value& right) {
  if (left.kind == Value::Kind::Duration) return left.whole < asDuration(right);
  return asNumber(left) < asNumber(right);
}

Nanoseconds dueTime(Nanoseconds start, const Value& length) {
  if (asDuration(length) < 0) throw EvaluationError();
  return calculateWhole('+', start, length.whole);
}

Value exactTotal(const std::vector<Value>& numbers) {
  constexpr int kFinestBit = 1074;  // Every real is a whole multiple of 2 to the minus this.
  Big sum;
  bool anyReal = false;
  for (const Value& number : numbers) {
    sum += Big(std::ldexp(asNumber(number), kFinestBit));
    anyReal |= number.kind == Value::Kind::Real;
  }
  const Big one = Big(1) << kFinestBit;
  try {
    if (!anyReal) return makeInteger(rounded({sum, one}));
    // The same number as a decimal with all its digits, which strtod rounds correctly.
    const std::string digits = (sum * pow(Big(5), kFinestBit)).str() + "e-" + std::to_string(kFinestBit);
    return makeReal(std::strtod(digits.c_str(), nullptr));
  } catch (const EvaluationError&) {
    return {Value::Kind::Overflow};
  }
}

bool exceedsShare(std::int64_t part, std::int64_t whole, const Value& share) {
  const Fraction allowed = exactly(share);
  return part * allowed.below > whole * allowed.above;
}

}  // namespace termos::reference
