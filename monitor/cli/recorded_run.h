#pragma once

#include "cli/session_options.h"
#include "cli/trace_input.h"
#include "recording/run_description.h"

namespace termos {

/// The scenarios, params and options, as a recording keeps them.
RunSetup describeRun(const CheckOptions& options, const ScenarioSet& scenarios);

/// The inverse: adds the recorded options to `options`, where those given now prevail, and loads the scenarios.
ScenarioSet repeatRun(const RunSetup& setup, CheckOptions& options);

/// The scenarios that the options name or, if they name none, those of the one recording that is read. If the one
/// trace is a cut, the flags that it notes are added to `options`.
ScenarioSet scenariosFor(CheckOptions& options, const TraceInput& traces);

}  // namespace termos
