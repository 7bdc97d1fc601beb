#include "language/kinds.h"

#include <array>
#include <vector>

#include "language/reporter.h"

namespace termos {
namespace {

/// A value of each kind, on which no operation fails for another reason.
const std::array<Value, 5>& samples() {
  static const std::array<Value, 5> values = {Value::boolean(true), Value::integer(1), Value::duration(1),
                                              Value::text("a"), Value::set({})};
  return values;
}

/// Values of differing kinds are just unequal, but to compare a duration with anything else is a slip.
bool comparesDurationWithOther(Operation operation, Kinds left, Kinds right) {
  const bool compares = operation == Operation::Equal || operation == Operation::NotEqual ||
                        operation == Operation::Includes || operation == Operation::Excludes;
  return compares && (left == kDurationKind) != (right == kDurationKind);
}

}  // namespace

Kinds kindsOf(Value::Kind kind) {
  constexpr std::array<Kinds, 7> kByValueKind = {kAllKinds,     kBooleanKind, kNumberKind, kNumberKind,
                                                 kDurationKind, kTextKind,    kSetKind};
  return kByValueKind[static_cast<std::size_t>(kind)];
}

Operation operationSpelt(std::string_view text, std::size_t operands) {
  if (text == "<>") return Operation::NotEqual;
  auto operation = operands == 1 ? Operation::Not : Operation::Xor;
  while (spelling(operation) != text) operation = static_cast<Operation>(static_cast<int>(operation) + 1);
  return operation;
}

// Asking the calculator keeps the static rules the same as those of a run.
Kinds resultKinds(Operation operation, Kinds left, Kinds right) {
  Calculator calculator;
  Kinds result = 0;
  for (const Value& first : samples()) {
    for (const Value& second : samples()) {
      if ((left & kindsOf(first)) == 0 || (right & kindsOf(second)) == 0) continue;
      if (comparesDurationWithOther(operation, kindsOf(first), kindsOf(second))) continue;
      const Value value = calculator.apply(operation, first, second);
      if (!value.isMissing()) result |= kindsOf(value);
    }
  }
  return result;
}

std::string describeKinds(Kinds kinds) {
  if (kinds == kNodeKinds) return "a node's id";
  if (kinds == kMemberKinds) return "a member of a set";
  if (kinds == kDataKinds) return "a value from the input";
  if (kinds == kAllKinds) return "any value";
  std::vector<std::string> names;
  for (const Value& sample : samples()) {
    if ((kinds & kindsOf(sample)) != 0)
      names.emplace_back(sample.isNumber() ? "a number" : describeKind(sample.kind()));
  }
  return listOf(names, "or");
}

std::string adviceOnKinds(Kinds found, Kinds other) {
  if ((found == kDurationKind) == (other == kDurationKind)) return {};
  const Kinds plain = found == kDurationKind ? other : found;
  if (plain == kDataKinds) return "a field or attribute is never a duration: multiply it by 1s, or divide by 1s";
  if ((plain & kNumberKind) != 0)
    return "a duration has a unit, as in 2s or 50ms; 'x * 1s' makes one, 'd / 1s' a number";
  return {};
}

}  // namespace termos
