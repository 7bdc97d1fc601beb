#pragma once

#include <chrono>
#include <cmath>
#include <cstdint>
#include <deque>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace termos::client {

/// Simulation time. `2s` and `1500ms` convert to it.
using Time = std::chrono::nanoseconds;

/// Rounds to the nearest nanosecond. A simulator that counts time in integers should pass those instead.
inline Time seconds(double count) {
  const double whole = std::trunc(count);
  if (!(std::abs(whole) < 9.2e9)) return Time::max();  // which the client refuses
  return Time(static_cast<std::int64_t>(whole) * 1'000'000'000 + std::llround((count - whole) * 1e9));
}

/// In metres.
struct Position {
  double x = 0;
  double y = 0;
  double z = 0;
};

/// A boolean, a number, UTF-8 text or a set of those. Like a string_view, it only points to its text or members.
/// A real that is not finite counts as missing, and so does a set inside a set.
class Value {
 public:
  enum class Kind : std::uint8_t { Missing, Boolean, Integer, Unsigned, Real, Text, Set };

  Value() = default;
  // NOLINTBEGIN(*-explicit-*): these conversions are what keeps an event to one line.
  template <typename T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
  Value(T number) {
    if constexpr (std::is_floating_point_v<T>) {
      real_ = static_cast<double>(number);
      kind_ = std::isfinite(real_) ? Kind::Real : Kind::Missing;
    } else {
      integer_ = static_cast<std::int64_t>(number);  // NOLINT(*-signed-char-misuse)
      kind_ = std::is_same_v<T, bool> ? Kind::Boolean : Kind::Integer;
      if (std::is_unsigned_v<T> && integer_ < 0) kind_ = Kind::Unsigned;
    }
  }
  Value(std::string_view text) : kind_(Kind::Text), first_(text.data()), size_(text.size()) {}
  Value(const std::string& text) : Value(std::string_view(text)) {}
  Value(const char* text) : Value(text != nullptr ? Value(std::string_view(text)) : Value()) {}
  template <typename T>
  Value(const std::vector<T>& members) : Value(set(members.data(), members.size())) {}
  // NOLINTEND(*-explicit-*)

  template <typename T>
  static Value set(const T* members, std::size_t count) {
    Value value;
    value.kind_ = Kind::Set;
    value.first_ = members;
    value.size_ = count;
    value.member_ = [](const void* first, std::size_t index) { return Value(static_cast<const T*>(first)[index]); };
    return value;
  }
  /// `Value::set({1, 2, "a"})`
  static Value set(std::initializer_list<Value> members) { return set(members.begin(), members.size()); }

  /// Unsigned is a number of 2^63 or more, which is sent as text so that it loses no digit.
  Kind kind() const { return kind_; }
  std::int64_t asInteger() const { return integer_; }
  double asReal() const { return real_; }
  std::string_view asText() const { return {static_cast<const char*>(first_), size_}; }
  std::size_t memberCount() const { return size_; }
  Value member(std::size_t index) const { return member_(first_, index); }

 private:
  Kind kind_ = Kind::Missing;
  union {
    std::int64_t integer_ = 0;
    double real_;
    Value (*member_)(const void*, std::size_t);
  };
  const void* first_ = nullptr;
  std::size_t size_ = 0;
};

/// A node's id: an integer or text. 7 and "7" are the same node.
using Node = Value;

/// A message's field or a node's attribute. One whose value is missing is left out.
struct Field {
  std::string_view name;
  Value value;
};

/// Fields that are gathered one by one. It keeps its own copy of names, text and sets.
class FieldList {
 public:
  FieldList() = default;
  FieldList(FieldList&&) = default;  // NOLINT(performance-noexcept-move-constructor): a deque allocates to move
  FieldList& operator=(FieldList&&) = default;

  /// Replaces an earlier field of that name.
  FieldList& add(std::string_view name, Value value);
  void clear();
  const std::vector<Field>& fields() const { return fields_; }

 private:
  Value keep(Value value);

  std::vector<Field> fields_;
  std::deque<std::string> texts_;
  std::deque<std::vector<Value>> sets_;
};

/// A parameter that takes `{{"seq", 4}, {"kind", "hello"}}`, a vector of fields or a FieldList. No name may come twice.
class Fields {
 public:
  Fields() = default;
  Fields(const Field* first, std::size_t count) : first_(first), count_(count) {}
  // NOLINTBEGIN(*-explicit-*)
  Fields(std::initializer_list<Field> fields) : Fields(fields.begin(), fields.size()) {}
  Fields(const std::vector<Field>& fields) : Fields(fields.data(), fields.size()) {}
  Fields(const FieldList& list) : Fields(list.fields()) {}
  // NOLINTEND(*-explicit-*)

  const Field* begin() const { return first_; }
  const Field* end() const { return first_ + count_; }

 private:
  const Field* first_ = nullptr;
  std::size_t count_ = 0;
};

}  // namespace termos::client
