#pragma once

#include "cli/session_options.h"
#include "cli/trace_input.h"
#include "recording/run_description.h"

namespace termos {

/// The scenarios, params and options, as a recording keeps them.
RunSetup describeRun(const CheckOptions& options, const ScenarioSet& scenarios);

/// The inverse: adds the recorded options to `options`, where those given now prevail, and loads the scenarios.
ScenarioSet repeatRun(const RunSetup& setup, CheckOptions& options);

/// The scenarios that the options name or, if they name none, those of the one recording that is read. Files that hold
/// only waivers are added to the recording's, and then `options` names no place any more. If the one trace is a cut,
/// the flags that it notes are added to `options`. Warns of the flags of a trace's run that go unused.
ScenarioSet scenariosFor(CheckOptions& options, const TraceInput& traces);

/// If the one trace is a cut of one of the named scenarios, adds the flags that it notes to `options`.
void adoptFlagsOfCut(CheckOptions& options, const TraceInput& traces);

/// Warns of the flags that the traces bring from their runs, and that a conversion to `output` leaves behind.
void warnOfFlagsLostIn(const std::string& output, const TraceInput& traces);

/// "--set T=500ms --strict-end"
std::string flagsAsWords(const std::vector<NamedText>& flags);

}  // namespace termos
