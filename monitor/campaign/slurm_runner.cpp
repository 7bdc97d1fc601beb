#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <thread>

#include "campaign/child.h"
#include "campaign/folder.h"
#include "campaign/progress.h"
#include "campaign/runners.h"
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
  SlurmRunner(const Campaign& campaign, const Words& names, const RunnerOptions& options)
      : campaign_(campaign),
        options_(options),
        folder_(fs::absolute(campaign.folder) / "slurm"),
        progress_(campaign, names.size(), options.quiet) {
    const std::set<std::string> wanted(names.begin(), names.end());
    for (const PlannedRun& run : campaign.plan.runs) {
      if (wanted.contains(run.name)) open_.push_back(&run);
    }
  }

  void run(const SlurmOptions& slurm) {
    const fs::path nameFile = folder_ / "job-name";
    if (isFile(nameFile)) {
      jobName_ = readWhole(nameFile);
      if (queued() > 0) logNews("waiting for the jobs that were submitted earlier, named " + jobName_);
      await();
    }
    if (open_.empty() || campaign_.interrupted()) return;
    // Stored before anything is submitted, so that no job can be lost track of.
    std::random_device random;
    jobName_ = fmt::format("termos-{:08x}", random());
    writeAtomically(nameFile, jobName_);
    writeAtomically(folder_ / "task.sh", kTaskScript);
    for (std::span rest(open_); !rest.empty() && !campaign_.interrupted();) {
      const std::size_t size = std::min(rest.size(), slurm.arraySize);
      submit(rest.first(size), slurm.arguments);
      rest = rest.subspan(size);
    }
    await();
    if (!open_.empty() && !campaign_.interrupted()) {
      logWarning(fmt::format("Slurm ended {} without a result; the logs are in {}", counted(open_.size(), "run"),
                             (campaign_.folder / "slurm").string()));
    }
  }

 private:
  /// What one of Slurm's programs prints. Throws Error if it fails.
  std::string ask(const Words& command) const {
    const fs::path answer = folder_ / "answer";
    const fs::path complaint = folder_ / "complaint";
    for (const fs::path& file : {answer, complaint}) fs::remove(file);
    Child child(command, folder_, answer, complaint);
    while (!child.ended() && !campaign_.interrupted()) std::this_thread::sleep_for(Child::kPollPeriod);
    const std::optional<std::string> failure = exitFailure(command.front(), child.stop());
    const std::string text(absl::StripAsciiWhitespace(readWhole(failure ? complaint : answer)));
    for (const fs::path& file : {answer, complaint}) fs::remove(file);
    if (failure && !campaign_.interrupted()) throw Error(*failure + "\n" + text);
    return failure ? "" : text;
  }

  void submit(std::span<const PlannedRun* const> runs, const Words& arguments) const {
    const std::string logs = absl::StrReplaceAll(folder_.string(), {{"%", "%%"}}) + "/%A_%a.log";
    Words command = {"sbatch"};
    command += arguments;
    command +=
        {"--parsable", "--job-name=" + jobName_, "--output=" + logs,
         fmt::format("--array=0-{}{}", runs.size() - 1, options_.jobs > 0 ? fmt::format("%{}", options_.jobs) : ""),
         folder_ / "task.sh"};
    command += workerCommand(campaign_);
    for (const PlannedRun* run : runs) command.push_back(run->name);
    const std::string job = ask(command);
    if (!job.empty())
      logNews(fmt::format("submitted {} as Slurm job {}, named {}", counted(runs.size(), "run"), job, jobName_));
  }

  /// Tasks that wait or run. A controller that is busy or restarting gets some time.
  std::size_t queued() const {
    for (int attempt = 1;; ++attempt) {
      try {
        const std::string lines =
            ask({"squeue", "--noheader", "--all", "--array", "--format=%i", "--name=" + jobName_});
        return lines.empty() ? 0 : std::ranges::count(lines, '\n') + 1;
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
    std::erase_if(open_, [&](const PlannedRun* run) {
      const RunResult result = resultOf(campaign_.plan, *run, campaign_.folder);
      if (result.state != RunState::Unfinished) progress_.ended(run->name, result);
      return result.state != RunState::Unfinished;
    });
  }

  void await() {
    // Ever less often: a cluster's controller serves many users.
    for (std::chrono::milliseconds period = 500ms; !campaign_.interrupted();
         period = std::min(period * 9 / 8, 30'000ms)) {
      const std::size_t tasks = queued();
      if (campaign_.interrupted()) break;
      noticeResults();
      if (tasks == 0 || open_.empty()) return;
      progress_.show(fmt::format("{} in Slurm's queue", tasks));
      pause(period);
    }
    logWarning(fmt::format("the jobs go on: the same command waits for them again, and `scancel --name={}` ends them",
                           jobName_));
  }

  const Campaign& campaign_;
  RunnerOptions options_;
  fs::path folder_;
  Progress progress_;
  std::vector<const PlannedRun*> open_;
  std::string jobName_;
};

}  // namespace

void runOnSlurm(const Campaign& campaign, const Words& names, const RunnerOptions& options, const SlurmOptions& slurm) {
  if (!names.empty()) SlurmRunner(campaign, names, options).run(slurm);
}

}  // namespace termos::campaign
