#pragma once

#include "cli/command.h"
#include "session/session.h"

namespace termos {

/// What the commands that check a run share.
struct CheckOptions : SessionOptions {
  ScenarioChoice scenarios;
  bool quiet = false;
};

/// The table of those options, the scenarios' included.
std::vector<Option> sessionOptions(CheckOptions& options);
/// The part of it that bears on the result, and that a recording therefore keeps.
std::vector<Option> checkingOptions(CheckOptions& options);

/// SCENARIO…, --set, --only and the limits.
std::vector<Option> scenarioOptions(ScenarioChoice& choice);
Option rangeOption(ScenarioChoice& choice);
std::vector<Option> scenarioLimitOptions(ScenarioLimits& limits);

}  // namespace termos
