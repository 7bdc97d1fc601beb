#pragma once

// The reference's own values. It uses nothing of core/value.h but to read the parser's literals.

#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace termos {
class Value;
}

namespace termos::reference {

using Nanoseconds = std::int64_t;

struct EvaluationError : std::exception {};

struct Value {
  /// Overflow is a total that is too large. It is there, but no expression can read it.
  enum class Kind : std::uint8_t { Boolean, Integer, Real, Duration, Text, Set, Overflow };

  Kind kind = Kind::Boolean;
  std::int64_t whole = 0;  ///< Of a boolean, an integer or a duration.
  double real = 0;
  std::string text;
  std::vector<Value> members;  ///< In any order, without repeats.
};

using Values = std::map<std::string, Value, std::less<>>;

inline Value makeBoolean(bool truth) { return {Value::Kind::Boolean, truth ? 1 : 0}; }
inline Value makeInteger(std::int64_t number) { return {Value::Kind::Integer, number}; }
inline Value makeDuration(Nanoseconds length) { return {Value::Kind::Duration, length}; }
Value makeReal(double number);
Value makeText(const std::string& text);
Value makeSet(const std::vector<Value>& members);
Value imported(const termos::Value& value);

inline bool isNumber(const Value& value) {
  return value.kind == Value::Kind::Integer || value.kind == Value::Kind::Real;
}
bool operator==(const Value& left, const Value& right);

/// The order of values: false, true, numbers by size, then text by its bytes.
struct ValueOrder {
  bool operator()(const Value& left, const Value& right) const;
};

/// Each throws EvaluationError on a value of another kind.
bool asBoolean(const Value& value);
long double asNumber(const Value& value);
Nanoseconds asDuration(const Value& value);
const std::vector<Value>& asSet(const Value& value);
std::string asNode(const Value& value);
Value asKey(const Value& value);
Value readable(const Value& value);

bool contains(const Value& set, const Value& member);

/// The same text for equal values, and only for those.
std::string canonical(const Value& value);

}  // namespace termos::reference
