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
/// The part of that which can change a single verdict.
std::vector<Option> verdictOptions(CheckOptions& options);

/// SCENARIO…, --set, --only, --skip and the limits.
std::vector<Option> scenarioOptions(ScenarioChoice& choice);
/// --only and --skip.
std::vector<Option> selectionOptions(std::vector<std::string>& only, std::vector<std::string>& skip);
Option untilFirstEndOption(bool& untilFirstEnd);
Option quietOption(bool& quiet);
Option rangeOption(ScenarioChoice& choice);
std::vector<Option> scenarioLimitOptions(ScenarioLimits& limits);

}  // namespace termos
