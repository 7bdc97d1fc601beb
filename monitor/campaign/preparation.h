#pragma once

// From a campaign's file, or from new scenarios for its recordings, to a plan whose scenarios have been checked.

#include "campaign/definition.h"
#include "session/scenario_set.h"

namespace termos::campaign {

struct PreparedCampaign {
  Plan plan;
  std::vector<SourceFile> files;  ///< As in Copies.
};

PreparedCampaign prepareCampaign(const Definition& definition, bool quiet);

/// The runs of the campaign in `source`, to be checked again into `folder`.
PreparedCampaign prepareRecheck(const fs::path& source, const fs::path& folder, const ScenarioChoice& choice,
                                bool quiet);

}  // namespace termos::campaign
