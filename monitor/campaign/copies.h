#pragma once

// A campaign's runs check copies of the scenario files, so that editing one does not change a campaign under way.

#include "campaign/plan.h"
#include "session/scenario_set.h"

namespace termos::campaign {

struct Copies {
  std::vector<SourceFile> files;  ///< With paths relative to the campaign's folder.
  Words checked;                  ///< The paths of those whose scenarios are checked. The others are only used.
};

/// A copy's name holds the checksum of its text, in which each `use` names another copy. So the names in `checked`
/// change with any file that they draw on.
Copies copiesOf(const ScenarioSet& set);

}  // namespace termos::campaign
