#pragma once

#include <cstdint>
#include <string>

#include "core/operations.h"

namespace termos {

/// The kinds of value that an expression can have, as far as its text shows: a bit for each.
using Kinds = unsigned;

inline constexpr Kinds kBooleanKind = 1;
inline constexpr Kinds kNumberKind = 2;
inline constexpr Kinds kDurationKind = 4;
inline constexpr Kinds kTextKind = 8;
inline constexpr Kinds kSetKind = 16;

inline constexpr Kinds kNodeKinds = kNumberKind | kTextKind;
inline constexpr Kinds kMemberKinds = kNodeKinds | kBooleanKind;
/// The kinds that a field or an attribute can have.
inline constexpr Kinds kDataKinds = kMemberKinds | kSetKind;
/// A refused expression is given all kinds, so that it causes no further error.
inline constexpr Kinds kAllKinds = kDataKinds | kDurationKind;

Kinds kindsOf(Value::Kind kind);
inline Kinds kindsOf(Value value) { return kindsOf(value.kind()); }

/// The inverse of `spelling`, which must know the text.
Operation operationSpelt(std::string_view text, std::size_t operands);

/// None if the operands clash whatever their values. Operations with one operand ignore `right`.
Kinds resultKinds(Operation operation, Kinds left, Kinds right);

/// "a number", "a node's id", …, for messages.
std::string describeKinds(Kinds kinds);

/// How to mend a clash between these.
std::string adviceOnKinds(Kinds found, Kinds other);

}  // namespace termos
