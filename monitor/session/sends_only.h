#pragma once

// One capture of a whole network shows who sent what, and not who received it. There, a rule that waits for a receive
// would fail without reason, and so might one that a receive would have excused. Such rules are not judged.

#include <span>
#include <vector>

#include "report/summary.h"

namespace termos {

/// Whether it waits for a receive or forbids one, itself or through an `on` rule.
bool needsReceives(const Scenario& scenario);

/// As many scenarios. In the place of each that needs receives is one that never starts.
std::vector<Scenario> withoutRulesOnReceives(std::span<const Scenario> scenarios);

/// Says of each of those that it went untested, and nothing else.
void markRulesOnReceives(Summary& summary, bool requireCoverage);

}  // namespace termos
