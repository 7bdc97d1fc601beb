#pragma once

#include <string>

#include "inspect/cut_file.h"
#include "session/scenario_set.h"
#include "session/verdict_cut.h"

namespace termos {

/// The SCENARIO arguments that load these scenarios now: those that were `given` or, for a recording's, their packs and
/// files. Empty if a file has changed or is gone.
std::optional<std::vector<std::string>> placesOnDisk(const ScenarioSet& set, const std::vector<std::string>& given);

/// Writes a cut as a stored test, which is run first to learn what else it must expect. `places` are the SCENARIO
/// arguments, if there were any. Gives the number of events. Throws Error.
std::uint64_t writeCutAsTest(const Reopen& reopen, const FoundCut& found, const CutNote& note, const ScenarioSet& set,
                             const std::vector<std::string>& places, const std::string& path);

}  // namespace termos
