#pragma once

#include <vector>

#include "checker/checker.h"
#include "differential/lines.h"
#include "language/load.h"

namespace termos::reference {

/// A case, loaded for the engine and checked by the reference.
struct Trial {
  LoadedScenarios loaded;
  std::vector<syntax::File> files;
  std::vector<Checked> expected;  ///< By scenario; it points into `files`. Empty if the case was refused.
  bool readsOrderOfIds = false;   ///< It may have an update or a `sum`, so other ids may give other results.
};

Trial prepare(const Case& tried);

/// How the engine differs from the reference, or from itself on another feed of the trace. Empty if it does not.
std::string compare(const Trial& trial, const Trace& trace);

}  // namespace termos::reference
