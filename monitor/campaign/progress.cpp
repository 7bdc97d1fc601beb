#include "campaign/progress.h"

#include <fmt/core.h>

#include "campaign/results.h"
#include "report/console.h"

namespace termos::campaign {

Progress::Progress(const Campaign& campaign, std::size_t toMake, bool quiet)
    : total_(campaign.plan.runs.size()), toMake_(toMake), quiet_(quiet) {}

Progress::~Progress() { showStatus({}); }

void Progress::ended(const std::string& name, const RunResult& result) {
  ++ended_;
  notClean_ += result.state == RunState::Clean ? 0 : 1;
  logNews(fmt::format("[{}/{}] {}: {}", total_ - toMake_ + ended_, total_, name, describe(result)));
}

void Progress::show(std::string_view activity) const {
  if (quiet_) return;
  std::string line =
      fmt::format("{} of {} runs  {}  {} not clean", total_ - toMake_ + ended_, total_, activity, notClean_);
  if (ended_ > 0) {
    const auto left = (std::chrono::steady_clock::now() - start_) / ended_ * (toMake_ - ended_);
    line += fmt::format("  about {} min left", std::chrono::ceil<std::chrono::minutes>(left).count());
  }
  showStatus(line);
}

}  // namespace termos::campaign
