#pragma once

#include <string>

#include "session/pump.h"
#include "session/trace_set.h"

namespace termos {

struct InfoRequest {
  TraceInput traces;
  bool untilFirstEnd = false;
  bool withScenarios = false;  ///< A recording's scenario files, in full.
  bool json = false;
};

struct TraceInfo {
  std::string text;  ///< What it holds, in printable lines.
  Ending flaws;
};

/// Reads all of the traces. Throws Error.
TraceInfo inspectTraces(const InfoRequest& request, const Interrupted& interrupted);

/// What is wrong with the files, as against with the run that a recording holds.
Ending flawsOfFiles(Ending ending);

}  // namespace termos
