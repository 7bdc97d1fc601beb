#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <thread>

#include "campaign/folder.h"
#include "campaign/progress.h"
#include "campaign/runners.h"
#include "campaign/slurm.h"
#include "campaign/worker.h"
#include "core/error.h"
#include "io/process.h"
#include "io/text.h"
#include "report/console.h"

namespace termos::campaign {
namespace {

using namespace std::chrono_literals;

/// Its arguments are the worker's command, four words, and then a run's name for each task.
constexpr std::string_view kTaskScript = R"(#!/bin/sh
termos=$1 command=$2 folder=$3 option=$4
shift $((4 + SLURM_ARRAY_TASK_ID))
exec "$termos" "$command" "$folder" "$option" "$1"
)";

class SlurmRunner {
 public:
  SlurmRunner(const Campaign& campaign, const Words& names, const RunnerOptions& options, const SlurmOptions& slurm)
      : campaign_(campaign),
        options_(options),
        slurmOptions_(slurm),
        folder_(fs::absolute(campaign.folder) / "slurm"),
        slurm_(folder_, campaign.interrupted),
        progress_(campaign, names.size(), options.quiet) {
    const std::set<std::string> wanted(names.begin(), names.end());
    for (const PlannedRun& run : campaign.plan.runs) {
      if (wanted.contains(run.name)) open_.push_back(&run);
    }
  }

  void run() {
    awaitEarlierJobs();
    if (open_.empty() || campaign_.interrupted()) return;
    submitOpenRuns();
    await();
    if (!open_.empty() && !campaign_.interrupted()) {
      logWarning(fmt::format("Slurm ended {} without a result; the logs are in {}", counted(open_.size(), "run"),
                             (campaign_.folder / "slurm").string()));
    }
  }

 private:
  void awaitEarlierJobs() {
    if (!isFile(nameFile_)) return;
    jobs_ = {readWhole(nameFile_),
             isFile(clustersFile_) ? readWhole(clustersFile_) : clustersFor(slurmOptions_.arguments)};
    const SlurmTasks earlier = tasks();
    if (earlier.queued > 0) logNews("waiting for the jobs that were submitted earlier, named " + jobs_.name);
    if (earlier.queued + earlier.finished > 0) await();
    noticeResults();
  }

  void submitOpenRuns() {
    // Stored before anything is submitted, so that no job can be lost track of.
    std::random_device random;
    jobs_ = {fmt::format("termos-{:08x}", random()), clustersFor(slurmOptions_.arguments)};
    noticed_ = 0;
    writeAtomically(clustersFile_, jobs_.clusters);
    writeAtomically(nameFile_, jobs_.name);
    writeAtomically(folder_ / "task.sh", kTaskScript);
    for (std::span rest(open_); !rest.empty() && !campaign_.interrupted();) {
      const std::size_t size = std::min(rest.size(), slurmOptions_.arraySize);
      submit(rest.first(size));
      rest = rest.subspan(size);
    }
  }

  void submit(std::span<const PlannedRun* const> runs) const {
    const std::string logs = absl::StrReplaceAll(folder_.string(), {{"%", "%%"}}) + "/%A_%a.log";
    Words arguments = slurmOptions_.arguments;
    arguments +=
        {"--job-name=" + jobs_.name, "--output=" + logs,
         fmt::format("--array=0-{}{}", runs.size() - 1, options_.jobs > 0 ? fmt::format("%{}", options_.jobs) : ""),
         folder_ / "task.sh"};
    arguments += workerCommand(campaign_);
    for (const PlannedRun* run : runs) arguments.push_back(run->name);
    const std::string job = slurm_.submit(arguments);
    if (!job.empty())
      logNews(fmt::format("submitted {} as Slurm job {}, named {}", counted(runs.size(), "run"), job, jobs_.name));
  }

  /// A controller that is busy or restarting gets some time.
  SlurmTasks tasks() const {
    for (int attempt = 1;; ++attempt) {
      try {
        return slurm_.tasksOf(jobs_);
      } catch (const Error& error) {
        if (attempt == 3)
          throw Error(fmt::format("{}\nAny jobs go on, and the same command waits for them again.", error.what()));
        pause(attempt * 1s);
      }
    }
  }

  void pause(std::chrono::milliseconds time) const {
    for (; time > 0ms && !campaign_.interrupted(); time -= 50ms) std::this_thread::sleep_for(50ms);
  }

  void noticeResults() {
    noticed_ += std::erase_if(open_, [&](const PlannedRun* run) {
      const RunResult result = resultOf(campaign_.plan, *run, campaign_.folder);
      if (result.state != RunState::Unfinished) progress_.ended(run->name, result);
      return result.state != RunState::Unfinished;
    });
  }

  void await() {
    // Ever less often: a cluster's controller serves many users.
    for (std::chrono::milliseconds period = 500ms; !campaign_.interrupted();
         period = std::min(period * 9 / 8, 30'000ms)) {
      const SlurmTasks now = tasks();
      if (campaign_.interrupted()) break;
      noticeResults();
      if (now.queued == 0 || open_.empty()) {
        awaitLateResults(now);
        if (!campaign_.interrupted()) fs::remove(nameFile_);
        return;
      }
      progress_.show(fmt::format("{} in Slurm's queue", now.queued));
      pause(period);
    }
    Words cancel = {"scancel"};
    logWarning(fmt::format("the jobs go on: the same command waits for them again, and `{}` ends them",
                           shellCommand(cancel += jobs_.selection())));
  }

  /// A task that Slurm killed leaves no result.
  std::size_t lateResults(const SlurmTasks& ended) const {
    if (ended.killed == 0) return open_.size();
    return std::min(open_.size() - std::min(open_.size(), ended.killed),
                    ended.finished - std::min(ended.finished, noticed_));
  }

  /// A network file system may show a result well after its task has ended.
  void awaitLateResults(const SlurmTasks& ended) {
    if (lateResults(ended) == 0) return;
    logNews(fmt::format("waiting up to {} s for the file system to show {} (result_wait in [slurm])",
                        slurmOptions_.resultWait, counted(lateResults(ended), "result")));
    for (std::size_t waited = 0; waited < slurmOptions_.resultWait && lateResults(ended) > 0; ++waited) {
      pause(1s);
      if (campaign_.interrupted()) return;
      noticeResults();
    }
  }

  const Campaign& campaign_;
  RunnerOptions options_;
  SlurmOptions slurmOptions_;
  fs::path folder_;
  fs::path nameFile_ = folder_ / "job-name";  ///< Exists for as long as any of the jobs may.
  fs::path clustersFile_ = folder_ / "clusters";
  Slurm slurm_;
  Progress progress_;
  std::vector<const PlannedRun*> open_;
  SlurmJobs jobs_;
  std::size_t noticed_ = 0;  ///< Results of those jobs.
};

}  // namespace

void runOnSlurm(const Campaign& campaign, const Words& names, const RunnerOptions& options, const SlurmOptions& slurm) {
  if (!names.empty()) SlurmRunner(campaign, names, options, slurm).run();
}

}  // namespace termos::campaign
