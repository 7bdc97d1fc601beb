#include "core/value.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>

#include "core/arena.h"

namespace termos {
namespace {

constexpr double kTwoTo63 = 0x1p63;

std::weak_ordering compareReals(double left, double right) {
  // The total order would tell 0.0 from -0.0; it is only needed to give a NaN a place.
  return left == right ? std::weak_ordering::equivalent : std::weak_order(left, right);
}

/// Converting the integer to a double would round it.
std::weak_ordering compareExactly(std::int64_t integer, double real) {
  if (!(real >= -kTwoTo63 && real < kTwoTo63)) return compareReals(0.0, real);
  const auto whole = static_cast<std::int64_t>(real);
  return integer != whole ? integer <=> whole : compareReals(static_cast<double>(whole), real);
}

std::size_t padded(std::size_t size) { return (size + 7) / 8 * 8; }

/// What is allocated for so many bytes. No allocator gives much less.
std::size_t blockFor(std::size_t size) { return std::max<std::size_t>(padded(size), 24); }

std::string quoted(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') out += '\\';
    out += c;
  }
  return out + '"';
}

}  // namespace

Value Value::text(std::string_view text) {
  const std::size_t first = text.starts_with('-') ? 1 : 0;
  if (text.size() > first && ((text[first] >= '1' && text[first] <= '9') || text == "0")) {
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error == std::errc() && end == text.end()) return integer(number);
  }
  return {Kind::Text, text.data(), text.size()};
}

Value Value::set(std::span<Value> members) {
  // Of 7 and 7.0 the integer stays, so that the result does not depend on the order given.
  std::sort(members.begin(), members.end(), [](const Value& left, const Value& right) {
    const std::weak_ordering order = left <=> right;
    return order != 0 ? order < 0 : left.kind() < right.kind();
  });
  const auto count = static_cast<std::size_t>(std::unique(members.begin(), members.end()) - members.begin());
  return {Kind::Set, members.data(), count};
}

std::size_t Value::measure() const {
  if (kind() == Kind::Text) return padded(size());
  std::size_t bytes = size() * sizeof(Value);
  for (const Value& member : asSet()) bytes += member.borrowedSize();
  return bytes;
}

Value Value::copyBorrowed(std::byte*& room) const {
  std::byte* first = room;
  if (kind() == Kind::Text) {
    if (size() > 0) std::memcpy(first, asText().data(), size());
    room += padded(size());
  } else {
    room += size() * sizeof(Value);
    auto* member = reinterpret_cast<Value*>(first);
    for (const Value& original : asSet()) std::construct_at(member++, original.copyTo(room));
  }
  return {kind(), first, size()};
}

Value Value::copyTo(Arena& arena) const {
  if (!borrows()) return *this;
  std::byte* room = arena.allocate<std::byte>(measure()).data();
  return copyBorrowed(room);
}

std::uint64_t Value::hashOther() const {
  auto hash = static_cast<std::uint64_t>(kind());
  if (kind() == Kind::Text) return hashOf(asText());
  if (kind() == Kind::Set) {
    for (const Value& member : asSet()) hash = mixHash(hash, member.hash());
    return hash;
  }
  if (kind() == Kind::Real) {
    const double real = asReal();
    if (real >= -kTwoTo63 && real < kTwoTo63 && real == std::trunc(real)) {
      return static_cast<std::uint64_t>(static_cast<std::int64_t>(real));
    }
  }
  return mixHash(hash, static_cast<std::uint64_t>(bits_));
}

std::weak_ordering operator<=>(const Value& left, const Value& right) {
  using Kind = Value::Kind;
  if (left.kind() != right.kind()) {
    if (!left.isNumber() || !right.isNumber()) return left.kind() <=> right.kind();
    return left.kind() == Kind::Integer ? compareExactly(left.bits_, right.asReal())
                                        : 0 <=> compareExactly(right.bits_, left.asReal());
  }
  switch (left.kind()) {
    case Kind::Real:
      return compareReals(left.asReal(), right.asReal());
    case Kind::Text:
      return left.asText() <=> right.asText();
    case Kind::Set:
      return std::lexicographical_compare_three_way(left.asSet().begin(), left.asSet().end(), right.asSet().begin(),
                                                    right.asSet().end());
    default:
      return left.bits_ <=> right.bits_;
  }
}

Value OwnedValue::clone(Value value) {
  auto* room = static_cast<std::byte*>(::operator new(blockFor(value.borrowedSize())));
  return value.copyTo(room);
}

void OwnedValue::replace(Value value) {
  const bool texts = value.kind() == Value::Kind::Text && value_.kind() == Value::Kind::Text;
  if (!texts || value.size() > blockFor(value_.size())) {
    *this = OwnedValue(value);
    return;
  }
  if (value.size() > 0) std::memmove(const_cast<char*>(value_.asText().data()), value.asText().data(), value.size());
  value_ = {Value::Kind::Text, value_.asText().data(), value.size()};
}

void OwnedValue::release() {
  const void* block = value_.kind() == Value::Kind::Text ? static_cast<const void*>(value_.asText().data())
                                                         : static_cast<const void*>(value_.asSet().data());
  ::operator delete(const_cast<void*>(block));
}

std::string formatValue(Value value) {
  switch (value.kind()) {
    case Value::Kind::Missing:
      return "nothing";
    case Value::Kind::Boolean:
      return value.asBoolean() ? "true" : "false";
    case Value::Kind::Integer:
      return std::to_string(value.asInteger());
    case Value::Kind::Real:
      return fmt::format("{}", value.asReal());
    case Value::Kind::Duration:
      return formatDuration(value.asDuration());
    case Value::Kind::Text:
      return quoted(value.asText());
    case Value::Kind::Set:
      break;
  }
  std::string text = "[";
  for (const Value& member : value.asSet()) text += (text.size() > 1 ? ", " : "") + formatValue(member);
  return text + "]";
}

std::string formatNodeId(Value id) {
  return id.kind() == Value::Kind::Text ? std::string(id.asText()) : formatValue(id);
}

std::string_view describeKind(Value::Kind kind) {
  constexpr std::array<std::string_view, 7> kNames = {"nothing",    "a boolean", "an integer", "a real",
                                                      "a duration", "text",      "a set"};
  return kNames[static_cast<std::size_t>(kind)];
}

}  // namespace termos
