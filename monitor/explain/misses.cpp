#include "explain/misses.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "automata/evidence.h"
#include "io/text.h"

namespace termos {
namespace {

std::string shortValue(Value value) { return shortened(formatValue(value), 60); }

/// Numbers are as near as their difference. Texts are nearer the longer they begin alike, whatever their case.
double gapBetween(Value one, Value other) {
  if (one.isNumber() && other.isNumber()) return std::min(std::abs(one.asReal() - other.asReal()), kUnmeasuredGap);
  if (one.kind() != other.kind()) return kUnmeasuredGap;
  if (one.kind() == Value::Kind::Duration) {
    return std::abs(static_cast<double>(one.asDuration()) - static_cast<double>(other.asDuration()));
  }
  if (one.kind() != Value::Kind::Text) return kUnmeasuredGap;
  const std::string_view text = one.asText();
  const auto differs = std::ranges::mismatch(text, other.asText(), {}, absl::ascii_tolower, absl::ascii_tolower).in1;
  return 1 / static_cast<double>(1 + (differs - text.begin()));
}

}  // namespace

std::vector<const Formula*> andParts(const Formula& condition) {
  if (condition.kind != Expression::Kind::And || condition.call) return {&condition};
  std::vector<const Formula*> parts = andParts(condition.operands[0]);
  std::ranges::copy(andParts(condition.operands[1]), std::back_inserter(parts));
  return parts;
}

Quote quoteOf(const Formula& formula, const Scenario& scenario) {
  const Span span = formula.call.value_or(formula.span);
  return {span.line, quote(scenario, span)};
}

std::string describeBound(const Assignment& assignment, const Scenario& scenario, const Nodes& nodes) {
  std::vector<std::string> parts;
  for (Role role = 0; role < assignment.roleCount; ++role) {
    if (contains(assignment.free, role)) continue;
    parts.push_back(scenario.roles[role] + " = " + shortened(formatNodeId(nodes.idValue(assignment.nodes[role])), 60));
  }
  for (std::size_t variable = 0; variable < assignment.values.size(); ++variable) {
    const Value value = *assignment.values[variable];
    if (!value.isMissing()) parts.push_back(fmt::format("${} = {}", scenario.variables[variable], shortValue(value)));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

bool Tester::holds(const Formula& condition, const Scope& scope, Refused refused) {
  const std::optional<bool> truth = evaluator_.test(condition, scope);
  if (!truth) {
    refused(kMissingGap, [&] { return evaluator_.error(); });
  } else if (!*truth) {
    refused(gapOf(condition, scope), [&] { return partsOf(condition, scope); });
  }
  return truth == true;
}

bool Tester::matches(std::string_view name, Value found, const Formula& pattern, const Scope& scope, Refused refused) {
  if (found.isMissing() || overflows(found)) {
    refused(kMissingGap, [&] { return fmt::format("{} {}", name, found.isMissing() ? "is missing" : "overflows"); });
    return false;
  }
  const Value wanted = evaluator_.evaluate(pattern, scope);
  if (wanted.isMissing()) {
    refused(kMissingGap, [&] { return evaluator_.error(); });
  } else if (found != wanted) {
    refused(gapBetween(found, wanted),
            [&] { return fmt::format("{} is {}, not {}", name, shortValue(found), shortValue(wanted)); });
  }
  return found == wanted;
}

double Tester::gapOf(const Formula& condition, const Scope& scope) {
  const Operation operation = condition.operation;
  const bool compares =
      operation == Operation::Equal || (operation >= Operation::Less && operation <= Operation::GreaterOrEqual);
  if (condition.kind != Expression::Kind::Apply || !compares) return kUnmeasuredGap;
  const OwnedValue left(evaluator_.evaluate(condition.operands[0], scope));
  return gapBetween(*left, evaluator_.evaluate(condition.operands[1], scope));
}

std::string Tester::partsOf(const Formula& condition, const Scope& scope) {
  constexpr std::size_t kMostShown = 4;
  Witness witness;
  Evidence(scenario_, evaluator_, scope, witness).ofCheck(condition);
  std::vector<std::string> parts;
  for (const NamedValue& part : witness.parts) {
    if (parts.size() < kMostShown)
      parts.push_back(fmt::format("{} is {}", shortened(part.name, 60), shortValue(*part.value)));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace termos
