#pragma once

#include "campaign/campaign.h"

namespace termos::campaign {

/// Makes one run, with its recording and report, unless it is settled. If another process is at it, this one waits.
/// An interrupted run is left without a result. Throws Error.
RunResult makeRun(const Campaign& campaign, const std::string& name);

/// The command that does so, here or on a cluster. The run's name is to follow.
Words workerCommand(const Campaign& campaign);

}  // namespace termos::campaign
