#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/verdict.h"
#include "language/scenario.h"

namespace termos {

/// The words around one of the steps that a run awaited, as in "a and (b or c)".
struct Joint {
  std::string word;  ///< "and" or "or"; empty for the first step.
  std::string opens;
  std::string closes;
};

/// One for each step of Witness::awaited. The operands of an `either` are joined by "or", and all else by "and".
std::vector<Joint> jointsOf(const Scenario& scenario, std::span<const Quote> awaited);

/// Whether a run ended because a node in one of its roles left, in a scenario with no configuration to blame.
bool endedByLeaving(const Verdict& verdict);

}  // namespace termos
