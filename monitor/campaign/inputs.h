#pragma once

// The files that a run was made from. Once one has changed, the run's result says nothing about today's simulator.

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "campaign/plan.h"

namespace termos::campaign {

/// Eight hex digits.
std::string checksum(std::string_view bytes);
/// Empty unless it is a regular file that can be read.
std::string fileChecksum(const fs::path& file);

/// Where exec would find it, from that directory.
std::optional<fs::path> findProgram(const std::string& word, const fs::path& directory);

inline const std::string kProgramInput = "the program";
inline const std::string kSourceResultInput = "its result";

/// By a name that stays the same when folders move: the program, what its arguments name (`FILE` or `--x=FILE`) and
/// the mappings, or in a recheck the recording and its result. They need not exist.
std::map<std::string, fs::path> inputsOf(const Plan& plan, const PlannedRun& run, const fs::path& folder,
                                         const fs::path& termos);

}  // namespace termos::campaign
