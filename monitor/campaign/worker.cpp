#include "campaign/worker.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <thread>

#include "campaign/child.h"
#include "campaign/folder.h"
#include "campaign/inputs.h"
#include "core/error.h"
#include "io/process.h"

namespace termos::campaign {
namespace {

void overrule(RunResult& result, RunState state, const std::string& why) {
  result.state = state;
  std::erase(result.doubts, why);
  result.doubts.insert(result.doubts.begin(), why);
}

class Worker {
 public:
  Worker(const Campaign& campaign, const PlannedRun& run)
      : campaign_(campaign),
        plan_(campaign.plan),
        run_(run),
        folder_(fs::absolute(campaign.folder)),
        files_(folder_, run) {}

  RunResult work() {
    const FolderLock lock(files_.folder);
    while (!lock.take()) {
      if (campaign_.interrupted()) return {};
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
    }
    if (RunResult earlier = resultOf(plan_, run_, folder_); isSettled(earlier.state)) return earlier;
    for (const fs::path& left : std::vector<fs::path>(fs::directory_iterator(files_.folder), {})) {
      if (left.filename() != FolderLock::kFile) fs::remove_all(left);
    }
    const std::vector<InputFile> inputs = lookAtInputs();
    RunResult result = plan_.isRecheck() ? recheck() : simulate();
    if (campaign_.interrupted() || result.state == RunState::Unfinished) return {};
    result.task = taskOf(plan_, run_);
    for (const InputFile& input : inputs) {
      // What was written during the run is an output.
      const bool isOutput = !plan_.isRecheck() && input.name != kProgramInput && writeTime(input.file) != input.written;
      if (!isOutput) result.inputs[input.name] = input.checksum;
    }
    writeAtomically(files_.result, resultJson(result));
    return result;
  }

 private:
  struct InputFile {
    std::string name;
    fs::path file;
    fs::file_time_type written;
    std::string checksum;
  };

  static fs::file_time_type writeTime(const fs::path& file) {
    std::error_code gone;
    return fs::last_write_time(file, gone);
  }

  std::vector<InputFile> lookAtInputs() const {
    std::vector<InputFile> inputs;
    for (const auto& [name, file] : inputsOf(plan_, run_, folder_, campaign_.termos)) {
      if (isFile(file)) inputs.push_back({name, file, writeTime(file), fileChecksum(file)});
    }
    return inputs;
  }

  /// Runs `termos`, and gives waitpid's status, or nothing if it had to be stopped.
  std::optional<int> runTermos(Words words, const fs::path& directory, std::optional<double> timeout = {}) const {
    words.insert(words.begin(), campaign_.termos);
    Child child(words, {directory, files_.log, files_.log});
    return child.await(timeout, campaign_.interrupted) ? std::optional(child.stop()) : std::nullopt;
  }

  /// In the campaign's folder, so that the report holds no path that a move would break.
  std::optional<int> writeReport(const Words& more, std::optional<double> timeout = {}) const {
    const RunFiles files(".", run_);
    Words words = {"report", "--trace", recordingOf(plan_, run_, ".").lexically_normal(), "-o", files.report};
    words.push_back(fmt::format("--title={}: {}", plan_.name, run_.name));
    words += checkingArguments(plan_, run_, "");
    const std::optional<int> status = runTermos(words += more, folder_, timeout);
    if (!status) fs::remove(files_.report);  // It would show fewer violations than the run had.
    return status;
  }

  /// What the monitor said last, where it said why it gave up.
  std::string lastError() const {
    constexpr std::string_view kMark = "termos: error: ";
    const std::string log = readWhole(files_.log);
    const std::size_t place = log.rfind(kMark);
    if (place == std::string::npos) return "the monitor gave no result";
    const std::size_t start = place + kMark.size();
    return log.substr(start, log.find('\n', start) - start);
  }

  /// The summary, if the monitor ended as that says.
  RunResult judged(int status) const {
    const std::optional<RunResult> summary = readSummary(files_.summary);
    RunResult result = summary.value_or(RunResult());
    if (WIFSIGNALED(status)) {
      overrule(result, RunState::Crashed, exitFailure("the monitor", status).value_or(""));
    } else if (!summary) {
      overrule(result, RunState::Error, lastError());
    }
    return result;
  }

  RunResult simulate() const {
    Words words = {"watch", "--record", files_.recording, "--summary", files_.summary};
    words += watchArguments(plan_, run_, folder_);
    words.emplace_back("--");
    words += commandOf(plan_, run_, files_.folder, campaign_.termos);
    const std::optional<int> status = runTermos(words, plan_.directory, plan_.timeout);
    if (campaign_.interrupted()) return {};
    const bool summarised = readSummary(files_.summary).has_value();
    if (isFile(files_.recording)) {
      // A report checks the recording again, so a scenario that made the run time out would hold it up as long.
      constexpr double kSecondsAfterTimeout = 0.4;
      if (summarised) writeReport({"--quiet"}, status ? std::nullopt : std::optional(kSecondsAfterTimeout));
      // If the monitor was killed, its recording still shows what it had found.
      if (!summarised) writeReport({"--summary", files_.summary}, plan_.timeout);
    }

    RunResult result = judged(status.value_or(0));
    if (!status) {
      overrule(result, RunState::TimedOut, fmt::format("it was stopped after {} s", plan_.timeout.value_or(0)));
    } else if (!summarised && !WIFSIGNALED(*status)) {
      overrule(result, RunState::Error, lastError());
    }
    return result;
  }

  RunResult recheck() const {
    const fs::path source = folder_ / plan_.source;
    const RunResult original = resultOf(readPlan(source), run_, source);
    if (original.state == RunState::Unfinished) return {};
    RunResult result{.state = RunState::Error, .doubts = {"the run has no recording"}};
    if (isFile(recordingOf(plan_, run_, folder_))) {
      const std::optional<int> status = writeReport({"--summary", files_.summary});
      if (!status) return {};
      result = judged(*status);
    }
    // Doubts about the old scenarios don't carry over, and those about the input are in the recording.
    const bool broken = original.state == RunState::Crashed || original.state == RunState::TimedOut ||
                        original.state == RunState::Error;
    if (broken)
      overrule(result, original.state, original.doubts.empty() ? "the run broke off" : original.doubts.front());
    return result;
  }

  const Campaign& campaign_;
  const Plan& plan_;
  const PlannedRun& run_;
  fs::path folder_;
  RunFiles files_;
};

}  // namespace

RunResult makeRun(const Campaign& campaign, const std::string& name) {
  const auto run = std::ranges::find(campaign.plan.runs, name, &PlannedRun::name);
  if (run == campaign.plan.runs.end())
    throw Error(fmt::format("{}: the campaign has no run {}", campaign.folder.string(), name));
  return Worker(campaign, *run).work();
}

Words workerCommand(const Campaign& campaign) {
  return {campaign.termos, "campaign", fs::absolute(campaign.folder), "--run"};
}

}  // namespace termos::campaign
