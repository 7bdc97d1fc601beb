#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/event.h"
#include "core/symbols.h"

namespace termos {

/// A value as it was typed on a command line, where the shell has taken the quotes that would mark it as text.
class TypedValue {
 public:
  explicit TypedValue(const std::string& text);

  /// Whether it is this value, is spelt as this text, or is a member of this set.
  bool isIn(Value value) const;
  Value value() const { return *value_; }

 private:
  OwnedValue value_;
  OwnedValue asText_;
};

/// An event's field or attribute, or a position's x, y or z. Missing if it has none of that name.
Value fieldNamed(std::string_view name, const Event& event, const Symbols& symbols);

/// A comparison of such a field with a value.
struct FieldCondition {
  enum class Operator : std::uint8_t { Exists, Equal, Unequal, Less, AtMost, Greater, AtLeast };

  /// False for an event without the field.
  bool holds(const Event& event, const Symbols& symbols) const;

  std::string name;
  Operator comparison = Operator::Exists;
  TypedValue operand{""};
};

/// NAME=VALUE, or NAME alone. Throws Error, as does the next.
FieldCondition parseFieldFilter(const std::string& text);
/// Comparisons joined by `and`: "speed > 30 and type = car".
std::vector<FieldCondition> parseConditions(const std::string& text);

}  // namespace termos
