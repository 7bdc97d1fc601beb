#pragma once

#include "cli/session.h"
#include "recording/run_description.h"

namespace termos {

/// The scenarios, params and options, as a recording keeps them.
RunSetup describeRun(const SessionOptions& options, const ScenarioSet& scenarios);

/// The inverse: adds the recorded options to `options`, where those given now prevail, and loads the scenarios.
ScenarioSet repeatRun(const RunSetup& setup, SessionOptions& options);

}  // namespace termos
