#pragma once

#include <string>
#include <vector>

#include "core/results.h"
#include "language/scenario.h"

namespace termos {

/// As --summary has it.
std::string timingJson(const Scenario& scenario, const Timing& timing);

/// In printable words: a line on the time in the `assert`, and one on the least slack if there is one.
std::vector<std::string> timingLines(const Scenario& scenario, const Timing& timing);

}  // namespace termos
