#pragma once

#include <string>

#include "core/ending.h"
#include "stream/limits.h"

namespace termos {

struct RecordingInfo {
  std::string text;  ///< What it holds, in printable lines.
  Ending flaws;      ///< What is wrong with the file, as against with the run that it records.
};

/// Reads the whole file. Throws Error if it is no recording.
RecordingInfo inspectRecording(const std::string& path, const StreamLimits& limits, bool withScenarios);

}  // namespace termos
