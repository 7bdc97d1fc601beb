#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/error.h"
#include "language/load.h"

namespace termos {

/// The scenarios of one text, without their warnings. Throws Error with the rendered diagnostics if it is refused.
inline std::vector<Scenario> loadScenarioText(std::string text, const Overrides& overrides = {}) {
  LoadedScenarios loaded = loadScenarios({{"scenario.termos", std::move(text)}}, overrides);
  if (loaded.refused()) throw Error(render(loaded.diagnostics));
  return std::move(loaded.scenarios);
}

}  // namespace termos
