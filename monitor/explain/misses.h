#pragma once

// How near a refused pattern or condition came to passing, and the words for why it did not.

#include <absl/functional/function_ref.h>

#include <string>
#include <vector>

#include "evaluation/evaluator.h"
#include "explain/funnel.h"

namespace termos {

/// Hears of a refusal. The words cost time, so they are made only if it asks for them.
using Refused = absl::FunctionRef<void(double gap, absl::FunctionRef<std::string()> why)>;

/// The operands of the `and`s at the top of a condition, from left to right. A call of a `define` stays whole.
std::vector<const Formula*> andParts(const Formula& condition);
Quote quoteOf(const Formula& formula, const Scenario& scenario);

/// "a = 1, b = 2, $d = 7", of what is bound.
std::string describeBound(const Assignment& assignment, const Scenario& scenario, const Nodes& nodes);

/// Tests the patterns and conditions of one scenario, on the state as it is now.
class Tester {
 public:
  Tester(const Scenario& scenario, const World& world) : scenario_(scenario), evaluator_(world) {}

  bool holds(const Formula& condition, const Scope& scope, Refused refused);
  /// Whether the field or attribute `name`, whose value is `found`, has the pattern's value.
  bool matches(std::string_view name, Value found, const Formula& pattern, const Scope& scope, Refused refused);

  Evaluator& evaluator() { return evaluator_; }
  const World& world() const { return evaluator_.world(); }

 private:
  double gapOf(const Formula& condition, const Scope& scope);
  std::string partsOf(const Formula& condition, const Scope& scope);

  const Scenario& scenario_;
  Evaluator evaluator_;
};

}  // namespace termos
