#pragma once

#include <bit>
#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "core/short_text.h"
#include "core/time.h"

namespace termos {

class Arena;

/// A field, attribute, node id or result of an expression. Text and sets point into memory that someone else
/// owns: a batch, an Arena or an OwnedValue.
class Value {
 public:
  enum class Kind : std::uint8_t { Missing, Boolean, Integer, Real, Duration, Text, Set };

  constexpr Value() = default;
  static constexpr Value boolean(bool truth) { return {Kind::Boolean, truth ? 1 : 0}; }
  static constexpr Value integer(std::int64_t number) { return {Kind::Integer, number}; }
  static constexpr Value real(double number) { return {Kind::Real, std::bit_cast<std::int64_t>(number)}; }
  static constexpr Value duration(Duration length) { return {Kind::Duration, length}; }
  /// Text that spells an integer in the plain way is that integer.
  static Value text(std::string_view text);
  /// Sorts `members` in place and drops repeats. No member is itself a set, or missing.
  static Value set(std::span<Value> members);

  Kind kind() const { return static_cast<Kind>(head_); }
  bool isMissing() const { return kind() == Kind::Missing; }
  bool isNumber() const { return kind() == Kind::Integer || kind() == Kind::Real; }
  bool borrows() const { return kind() >= Kind::Text; }

  bool asBoolean() const { return bits_ != 0; }
  std::int64_t asInteger() const { return bits_; }
  Duration asDuration() const { return bits_; }
  /// Of either kind of number.
  double asReal() const { return kind() == Kind::Real ? std::bit_cast<double>(bits_) : static_cast<double>(bits_); }
  std::string_view asText() const { return {std::bit_cast<const char*>(bits_), size()}; }
  std::span<const Value> asSet() const { return {std::bit_cast<const Value*>(bits_), size()}; }

  /// The bytes that copyTo needs: a multiple of 8.
  std::size_t borrowedSize() const { return borrows() ? measure() : 0; }
  /// The same value, pointing into `room`, which is moved past what was used.
  Value copyTo(std::byte*& room) const { return borrows() ? copyBorrowed(room) : *this; }
  Value copyTo(Arena& arena) const;

  /// The same for equal values, and on every run.
  std::uint64_t hash() const { return kind() == Kind::Integer ? static_cast<std::uint64_t>(bits_) : hashOther(); }

  /// Numbers compare exactly, whatever their kinds. Other kinds are ordered only so that sets can be sorted.
  friend std::weak_ordering operator<=>(const Value& left, const Value& right);
  friend bool operator==(const Value& left, const Value& right) {
    if (left.head_ != right.head_) return left.isNumber() && right.isNumber() && (left <=> right) == 0;
    if (left.bits_ == right.bits_) return true;
    if (left.kind() == Kind::Text) return haveSameBytes(left.asText(), right.asText());
    if (left.kind() == Kind::Real) return left.asReal() == right.asReal();
    return left.kind() == Kind::Set && (left <=> right) == 0;
  }

  template <typename Hasher>
  friend Hasher AbslHashValue(Hasher hasher, const Value& value) {  // NOLINT(readability-identifier-naming)
    return Hasher::combine(std::move(hasher), value.hash());
  }

 private:
  friend class OwnedValue;

  constexpr Value(Kind kind, std::int64_t bits) : head_(static_cast<std::uint64_t>(kind)), bits_(bits) {}
  Value(Kind kind, const void* first, std::size_t size)
      : head_(std::uint64_t{size} << 32 | static_cast<std::uint64_t>(kind)),
        bits_(std::bit_cast<std::int64_t>(first)) {}
  std::size_t size() const { return head_ >> 32; }
  std::size_t measure() const;
  Value copyBorrowed(std::byte*& room) const;
  std::uint64_t hashOther() const;

  /// The kind, and above it the size of a text or set. As two members they would be written apart and read together,
  /// which stalls the processor whenever a function returns a value.
  std::uint64_t head_ = 0;
  std::int64_t bits_ = 0;
};

/// A value with its own copy of its text or members. Only those two kinds allocate.
class OwnedValue {
 public:
  OwnedValue() = default;
  explicit OwnedValue(Value value) : value_(value.borrows() ? clone(value) : value) {}
  OwnedValue(const OwnedValue& other) : OwnedValue(other.value_) {}
  OwnedValue(OwnedValue&& other) noexcept : value_(std::exchange(other.value_, Value())) {}
  OwnedValue& operator=(const OwnedValue& other) {  // NOLINT(bugprone-unhandled-self-assignment): assign allows it
    assign(*other);
    return *this;
  }
  OwnedValue& operator=(OwnedValue&& other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  ~OwnedValue() {
    if (value_.borrows()) release();
  }

  /// One text mostly takes the place of another without allocating.
  void assign(Value value) {
    if (value.borrows() || value_.borrows()) return replace(value);
    value_ = value;
  }
  void clear() {
    if (value_.borrows()) release();
    value_ = {};
  }

  const Value& operator*() const { return value_; }
  const Value* operator->() const { return &value_; }
  friend bool operator==(const OwnedValue& left, const OwnedValue& right) { return *left == *right; }

 private:
  static Value clone(Value value);
  void replace(Value value);
  void release();

  Value value_;
};

/// As a scenario would write it: 7, 2.5, "a", [1, "b"], 2s.
std::string formatValue(Value value);

/// A node's id as verdicts write it: text without quotes.
std::string formatNodeId(Value id);

/// "a boolean", "text", …, for messages.
std::string_view describeKind(Value::Kind kind);

}  // namespace termos
