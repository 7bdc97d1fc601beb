#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "campaign/child.h"
#include "campaign/folder.h"
#include "campaign/progress.h"
#include "campaign/runners.h"
#include "campaign/worker.h"

namespace termos::campaign {

void runLocally(const Campaign& campaign, const Words& names, const RunnerOptions& options) {
  const std::size_t jobs = options.jobs > 0 ? options.jobs : std::max(1U, std::thread::hardware_concurrency());
  Progress progress(campaign, names.size(), options.quiet);
  std::map<std::string, Child> running;
  for (auto next = names.begin(); !campaign.interrupted() && (next != names.end() || !running.empty());) {
    for (; next != names.end() && running.size() < jobs; ++next) {
      Words command = workerCommand(campaign);
      running.try_emplace(*next, command += {*next});
      progress.show(fmt::format("{} running", running.size()));
    }
    std::this_thread::sleep_for(Child::kPollPeriod);
    for (auto run = running.begin(); run != running.end();) {
      if (!run->second.ended()) {
        ++run;
        continue;
      }
      progress.ended(run->first, readResult(RunFiles(campaign.folder, {run->first}).result));
      run = running.erase(run);
      progress.show(fmt::format("{} running", running.size()));
    }
  }
  for (auto& [name, worker] : running) worker.askToStop();
}

}  // namespace termos::campaign
