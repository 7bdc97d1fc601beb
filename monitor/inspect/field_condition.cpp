#include "inspect/field_condition.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "inspect/line_scanner.h"
#include "traces/line_source.h"

namespace termos {
namespace {

using Operator = FieldCondition::Operator;

/// Whatever is not one whole value, such as two words, is text.
OwnedValue valueOrText(const std::string& text) {
  try {
    LineScanner words(text);
    OwnedValue value = words.value();
    if (words.rest().empty() && !value->isMissing()) return value;
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
  return OwnedValue(Value::text(text));
}

/// Takes one comparison from the front.
FieldCondition takeComparison(std::string_view& text) {
  constexpr std::array<std::pair<std::string_view, Operator>, 7> kOperators = {{{"==", Operator::Equal},
                                                                                {"!=", Operator::Unequal},
                                                                                {"<=", Operator::AtMost},
                                                                                {">=", Operator::AtLeast},
                                                                                {"=", Operator::Equal},
                                                                                {"<", Operator::Less},
                                                                                {">", Operator::Greater}}};
  const std::size_t sign = std::min(text.find_first_of("=!<>"), text.size());
  const std::string name(trimmed(text.substr(0, sign)));
  text.remove_prefix(sign);
  const auto found = std::ranges::find_if(kOperators, [&](const auto& known) { return text.starts_with(known.first); });
  if (name.empty() || found == kOperators.end()) throw Error("write a field, one of = != < <= > >=, and a value");
  LineScanner words(text.substr(found->first.size()));
  const std::string_view before = words.rest();
  words.valueJson();
  text = words.rest();
  FieldCondition condition{name, found->second,
                           TypedValue(std::string(trimmed(before.substr(0, before.size() - text.size()))))};
  if (condition.comparison >= Operator::Less && !condition.operand.value().isNumber()) {
    throw Error(fmt::format("{} compares numbers", found->first));
  }
  return condition;
}

}  // namespace

Value fieldNamed(std::string_view name, const Event& event, const Symbols& symbols) {
  if (event.kind == EventKind::Position) {
    if (name == "x") return Value::real(event.position.x);
    if (name == "y") return Value::real(event.position.y);
    if (name == "z") return Value::real(event.position.z);
  }
  for (const Field& field : event.fields) {
    if (symbols.name(field.name) == name) return field.value;
  }
  return {};
}

TypedValue::TypedValue(const std::string& text) : value_(valueOrText(text)), asText_(Value::text(text)) {}

bool TypedValue::isIn(Value value) const {
  const auto isIt = [&](Value one) { return one == *value_ || one == *asText_; };
  return isIt(value) || (value.kind() == Value::Kind::Set && std::ranges::any_of(value.asSet(), isIt));
}

bool FieldCondition::holds(const Event& event, const Symbols& symbols) const {
  const Value value = fieldNamed(name, event, symbols);
  if (value.isMissing() || (comparison >= Operator::Less && !value.isNumber())) return false;
  switch (comparison) {
    case Operator::Exists:
      return true;
    case Operator::Equal:
      return operand.isIn(value);
    case Operator::Unequal:
      return !operand.isIn(value);
    case Operator::Less:
      return value < operand.value();
    case Operator::AtMost:
      return value <= operand.value();
    case Operator::Greater:
      return value > operand.value();
    case Operator::AtLeast:
      break;
  }
  return value >= operand.value();
}

FieldCondition parseFieldFilter(const std::string& text) {
  const std::size_t equals = text.find('=');
  const std::string name(trimmed(text.substr(0, equals)));
  if (name.find_first_of("<>!") != std::string::npos)
    throw Error("it takes NAME=VALUE; --where takes other comparisons");
  if (name.empty()) throw Error("write NAME=VALUE, such as uid=12149");
  if (equals == std::string::npos) return {name};
  return {name, Operator::Equal, TypedValue(std::string(trimmed(text.substr(equals + 1))))};
}

std::vector<FieldCondition> parseConditions(const std::string& text) {
  std::vector<FieldCondition> conditions;
  for (std::string_view rest = text;;) {
    conditions.push_back(takeComparison(rest));
    LineScanner words(rest);
    if (rest.empty()) return conditions;
    if (!words.takeKeyword("and")) words.refuse("`and` (for \"or\", repeat --where)");
    rest = words.rest();
  }
}

}  // namespace termos
