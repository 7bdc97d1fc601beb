#pragma once

// From a campaign's file, or from new scenarios for its recordings, to a plan whose scenarios have been checked.

#include "campaign/definition.h"
#include "cli/scenario_set.h"

namespace termos {

struct PreparedCampaign {
  campaign::Plan plan;
  std::vector<SourceFile> files;
};

PreparedCampaign prepareCampaign(const campaign::Definition& definition, bool quiet);

/// The runs of the campaign in `source`, to be checked again into `folder`.
PreparedCampaign prepareRecheck(const std::filesystem::path& source, const std::filesystem::path& folder,
                                const ScenarioChoice& choice, bool quiet);

}  // namespace termos
