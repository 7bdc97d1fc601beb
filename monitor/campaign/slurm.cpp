#include "campaign/slurm.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "campaign/child.h"
#include "campaign/folder.h"
#include "core/error.h"
#include "io/process.h"

namespace termos::campaign {
namespace {

constexpr std::array<std::string_view, 2> kFinishedStates = {"COMPLETED", "FAILED"};
constexpr std::array<std::string_view, 7> kKilledStates = {"BOOT_FAIL",     "CANCELLED", "DEADLINE", "NODE_FAIL",
                                                           "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"};

/// A user's own defaults for squeue would hide tasks or look elsewhere, and SBATCH_WAIT would turn a violation into a
/// failure of sbatch.
Words environmentFor(std::string_view program) {
  Words variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const bool misleads = program == "squeue"
                              ? variable.starts_with("SQUEUE_") || variable.starts_with("SLURM_CLUSTERS=")
                              : variable.starts_with("SBATCH_WAIT=");
    if (!misleads) variables.emplace_back(variable);
  }
  return variables;
}

}  // namespace

Words SlurmJobs::selection() const {
  Words words = {"--name=" + name};
  if (!clusters.empty()) words.push_back("--clusters=" + clusters);
  return words;
}

std::string clustersFor(const Words& sbatchOptions) {
  // As in sbatch, the later of these prevails.
  std::string clusters;
  for (const char* variable : {"SBATCH_CLUSTERS", "SLURM_CLUSTERS"}) {
    if (const char* value = std::getenv(variable)) clusters = value;
  }
  for (const std::string& option : sbatchOptions) {
    for (const std::string_view spelling : {"--clusters=", "--cluster=", "-M"}) {
      if (option.starts_with(spelling)) clusters = option.substr(spelling.size());
    }
  }
  return clusters;
}

Slurm::Slurm(fs::path scratchFolder, std::function<bool()> interrupted)
    : folder_(std::move(scratchFolder)), interrupted_(std::move(interrupted)) {}

std::string Slurm::submit(const Words& sbatchArguments) const {
  Words command = {"sbatch", "--parsable"};
  const std::string answer = ask(command += sbatchArguments);
  return answer.substr(0, answer.find(';'));  // The cluster's name may follow.
}

SlurmTasks Slurm::tasksOf(const SlurmJobs& jobs) const {
  Words command = {"squeue", "--noheader", "--all", "--array", "--states=all", "--format=%T"};
  const Words states = absl::StrSplit(ask(command += jobs.selection()), '\n', absl::SkipEmpty());
  SlurmTasks tasks;
  for (const std::string& state : states) {
    if (std::ranges::count(kFinishedStates, state) > 0) {
      ++tasks.finished;
    } else if (std::ranges::count(kKilledStates, state) > 0) {
      ++tasks.killed;
    } else if (!state.starts_with("CLUSTER: ")) {
      ++tasks.queued;
    }
  }
  return tasks;
}

std::string Slurm::ask(const Words& command) const {
  const fs::path answer = folder_ / "answer";
  const fs::path complaint = folder_ / "complaint";
  for (const fs::path& file : {answer, complaint}) fs::remove(file);
  Child child(command, {folder_, answer, complaint, environmentFor(command.front())});
  child.await(std::nullopt, interrupted_);
  const std::optional<std::string> failure = exitFailure(command.front(), child.stop());
  const std::string text(absl::StripAsciiWhitespace(readWhole(failure ? complaint : answer)));
  for (const fs::path& file : {answer, complaint}) fs::remove(file);
  if (failure && !interrupted_()) throw Error(*failure + "\n" + text);
  return failure ? "" : text;
}

}  // namespace termos::campaign
