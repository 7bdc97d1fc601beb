#pragma once

#include <string>
#include <vector>

#include "core/symbols.h"
#include "core/verdict.h"
#include "language/scenario.h"

namespace termos {

/// A fail or an error in plain words. Every line is printable.
struct Alert {
  std::string title;                 ///< Which scenario, when, and which nodes.
  std::vector<std::string> details;  ///< What happened, and what was expected.
};

/// "a sends req(seq = 4) to b", "a updates route[7](next = 2)"
std::string describeStepEvent(const Event& event, const Symbols& symbols);

/// "1 → 6 → 1", with the middle of a long path left out.
std::string describePath(const Witness::Path& path);

/// The witness's state, without the sets that only list the nodes of one of its paths.
std::vector<NamedValue> stateBesidePaths(const Witness& witness);

std::string alertTitle(const Verdict& verdict, const Scenario& scenario, const Symbols& symbols);
Alert explain(const Verdict& verdict, const Scenario& scenario, const Symbols& symbols);

}  // namespace termos
