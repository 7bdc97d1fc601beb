#include "campaign/campaign.h"

#include <fmt/core.h>

#include <algorithm>

#include "campaign/folder.h"
#include "campaign/inputs.h"
#include "core/error.h"
#include "io/text.h"

namespace termos::campaign {
namespace {

/// What differs from when the run was made, if anything. An input that is gone is not taken for another one.
std::optional<std::string> changeSince(const RunResult& result, const Campaign& campaign, const PlannedRun& run,
                                       std::map<fs::path, std::string>& checksums) {
  if (result.task != taskOf(campaign.plan, run)) return "the command, the scenarios or their options";
  for (const auto& [name, file] : inputsOf(campaign.plan, run, campaign.folder, campaign.termos)) {
    if (!result.inputs.contains(name)) continue;
    const auto [known, isNew] = checksums.try_emplace(file);
    if (isNew) known->second = fileChecksum(file);
    if (!known->second.empty() && known->second != result.inputs.at(name)) return file.lexically_normal();
  }
  return std::nullopt;
}

}  // namespace

RunResult resultOf(const Plan& plan, const PlannedRun& run, const fs::path& folder) {
  RunResult result = readResult(RunFiles(folder, run).result);
  if (result.state == RunState::Unfinished) return result;
  if (const fs::path source = folder / plan.source;
      plan.isRecheck() && isFile(source / kPlanFile) &&
      fileChecksum(RunFiles(source, run).result) != result.inputs[kSourceResultInput]) {
    return {.doubts = {"the run was made again after this recheck"}};
  }
  const auto isCounted = [&](const PlannedScenario& scenario) { return result.scenarios.contains(scenario.name); };
  const bool judged = result.state == RunState::Clean || result.state == RunState::Violation;
  if (result.task == taskOf(plan, run) && (!judged || std::ranges::all_of(plan.scenarios, isCounted))) return result;
  return {.doubts = {"its result is of another command, or of other scenarios"}};
}

void checkFolder(const Plan& plan, const fs::path& folder) {
  if (isFile(folder / kPlanFile)) {
    if (readPlan(folder).isRecheck() == plan.isRecheck()) return;
    throw Error(fmt::format("{}: the folder holds a {}; choose another with -o", folder.string(),
                            plan.isRecheck() ? "campaign's own runs" : "recheck"));
  }
  std::error_code missing;
  if (!fs::is_directory(folder, missing)) return;
  const bool locked = isFile(folder / FolderLock::kFile);
  const bool lostItsPlan = locked && fs::is_directory(folder / "scenarios", missing);
  if (lostItsPlan || std::distance(fs::directory_iterator(folder), {}) == (locked ? 1 : 0)) return;
  throw Error(fmt::format("{}: the folder holds other files; choose a new or empty one with -o", folder.string()));
}

Words runsToMake(const Campaign& campaign, Repeats repeats) {
  Words names;
  std::map<fs::path, std::string> checksums;
  std::size_t outdated = 0;
  std::string firstChange;
  for (const PlannedRun& run : campaign.plan.runs) {
    const RunResult result = readResult(RunFiles(campaign.folder, run).result);
    const bool failed = result.state != RunState::Clean && result.state != RunState::Violation;
    if (!isSettled(result.state) || (failed && repeats.failed)) {
      names.push_back(run.name);
    } else if (const std::optional<std::string> change = changeSince(result, campaign, run, checksums)) {
      if (outdated++ == 0) firstChange = *change;
      names.push_back(run.name);
    } else if (!isSettled(resultOf(campaign.plan, run, campaign.folder).state)) {
      names.push_back(run.name);
    }
  }
  if (outdated > 0 && !repeats.outdated) {
    throw Error(
        fmt::format("{}: {} changed after {} had finished\n"
                    "--overwrite repeats what is outdated, -o FOLDER starts afresh, and --recheck SCENARIO "
                    "checks the recordings as they are.",
                    campaign.folder.string(), firstChange, counted(outdated, "run")));
  }
  return names;
}

void store(const Campaign& campaign, std::span<const SourceFile> files, const Words& toMake) {
  for (const std::string& name : toMake) fs::remove(RunFiles(campaign.folder, {name}).result);
  for (const SourceFile& file : files) writeAtomically(campaign.folder / file.path, file.text);
  writeAtomically(campaign.folder / kPlanFile, planJson(campaign.plan));
}

}  // namespace termos::campaign
