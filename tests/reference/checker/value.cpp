#include "checker/value.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <set>
#include <stdexcept>
#include <tuple>

#include "core/value.h"

namespace termos::reference {

static_assert(std::numeric_limits<long double>::digits >= 64, "asNumber must hold every integer exactly");

namespace {

const Value& expect(const Value& value, Value::Kind kind) {
  if (value.kind != kind) throw EvaluationError();
  return value;
}

Value refuse(const Value& value, Value::Kind kind) {
  if (value.kind == kind) throw EvaluationError();
  return value;
}

}  // namespace

Value makeReal(double number) {
  if (!std::isfinite(number)) throw EvaluationError();
  return {.kind = Value::Kind::Real, .real = number};
}

Value makeText(const std::string& text) {
  std::int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  if (std::to_string(number) == text) return makeInteger(number);
  return {.kind = Value::Kind::Text, .text = text};
}

Value makeSet(const std::vector<Value>& members) {
  Value set{Value::Kind::Set};
  for (const Value& member : members) {
    if (member.kind == Value::Kind::Set) throw EvaluationError();
    if (!contains(set, member)) set.members.push_back(member);
  }
  return set;
}

Value imported(const termos::Value& value) {
  using Kind = termos::Value::Kind;
  switch (value.kind()) {
    case Kind::Boolean:
      return makeBoolean(value.asBoolean());
    case Kind::Integer:
      return makeInteger(value.asInteger());
    case Kind::Real:
      return makeReal(value.asReal());
    case Kind::Duration:
      return makeDuration(value.asDuration());
    case Kind::Text:
      return makeText(std::string(value.asText()));
    case Kind::Set: {
      std::vector<Value> members;
      for (const termos::Value& member : value.asSet()) members.push_back(imported(member));
      return makeSet(members);
    }
    case Kind::Missing:
      break;
  }
  throw std::logic_error("a missing value has no counterpart in the reference");
}

bool operator==(const Value& left, const Value& right) {
  if (isNumber(left) && isNumber(right)) return asNumber(left) == asNumber(right);
  return left.kind == right.kind && left.whole == right.whole && left.text == right.text &&
         std::ranges::is_permutation(left.members, right.members);
}

bool ValueOrder::operator()(const Value& left, const Value& right) const {
  if (isNumber(left) && isNumber(right)) return asNumber(left) < asNumber(right);
  return std::tie(left.kind, left.whole, left.text) < std::tie(right.kind, right.whole, right.text);
}

bool asBoolean(const Value& value) { return expect(value, Value::Kind::Boolean).whole != 0; }
Nanoseconds asDuration(const Value& value) { return expect(value, Value::Kind::Duration).whole; }
const std::vector<Value>& asSet(const Value& value) { return expect(value, Value::Kind::Set).members; }

long double asNumber(const Value& value) {
  if (value.kind == Value::Kind::Real) return value.real;
  return static_cast<long double>(expect(value, Value::Kind::Integer).whole);
}

std::string asNode(const Value& value) {
  return isNumber(value) ? canonical(value) : expect(value, Value::Kind::Text).text;
}

Value asKey(const Value& value) { return refuse(value, Value::Kind::Set); }
Value readable(const Value& value) { return refuse(value, Value::Kind::Overflow); }

bool contains(const Value& set, const Value& member) { return std::ranges::count(asSet(set), member) > 0; }

std::string canonical(const Value& value) {
  switch (value.kind) {
    case Value::Kind::Boolean:
      return asBoolean(value) ? "true" : "false";
    case Value::Kind::Integer:
      return std::to_string(value.whole);
    case Value::Kind::Real:
      // Adding zero turns -0 into 0.
      return std::trunc(value.real) == value.real ? fmt::format("{:.0f}", value.real + 0.0)
                                                  : fmt::format("{}", value.real);
    case Value::Kind::Duration:
      return fmt::format("{}ns", value.whole);
    case Value::Kind::Text:
      return fmt::format("\"{}\"", value.text);
    case Value::Kind::Overflow:
      return "overflow";
    case Value::Kind::Set:
      break;
  }
  std::set<std::string> members;
  for (const Value& member : value.members) members.insert(canonical(member));
  return fmt::format("[{}]", fmt::join(members, ","));
}

}  // namespace termos::reference
