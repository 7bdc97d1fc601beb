#include "campaign/preparation.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>

#include "campaign/campaign.h"
#include "campaign/copies.h"
#include "core/error.h"
#include "language/load.h"
#include "report/summary.h"
#include "report/terminal.h"
#include "session/renamings.h"
#include "traces/mapping/mapping.h"

namespace termos::campaign {
namespace {

/// Loads the scenarios with every run's params, so that no run is refused after hours of the others.
PreparedCampaign withScenarios(Plan plan, const std::vector<std::string>& places, bool quiet) {
  ScenarioChoice choice{places, settingsOf(plan, plan.runs.front()), plan.only};
  choice.range = plan.range;
  choice.skip = plan.skip;
  const ScenarioSet set = loadScenarioSet(choice, diagnosticPrinter(quiet));
  std::set<std::vector<std::string>> tried = {choice.settings};
  for (const PlannedRun& run : plan.runs) {
    choice.settings = settingsOf(plan, run);
    if (tried.insert(choice.settings).second)
      loadScenarioSet(set.files, UseFinder(set.used), choice, diagnosticPrinter(true));
  }
  Copies copies = copiesOf(set);
  plan.scenarioFiles = std::move(copies.checked);
  plan.scenarios.clear();
  for (const Scenario& scenario : set.scenarios) {
    plan.scenarios.push_back({scenario.name, std::string(spelling(scenario.kind))});
  }
  return {std::move(plan), std::move(copies.files)};
}

void findMappings(Plan& plan) {
  for (const PlannedRun& run : plan.runs) {
    for (const std::string& map : mapsOf(plan, run)) {
      if (!plan.mapFiles.contains(map)) plan.mapFiles[map] = loadRenamings({map}).front()->files;
    }
  }
}

}  // namespace

PreparedCampaign prepareCampaign(const Definition& definition, bool quiet) {
  const absl::Cleanup goBack = [before = fs::current_path()] { fs::current_path(before); };
  fs::current_path(definition.plan.directory);
  Plan plan = definition.plan;
  findMappings(plan);
  return withScenarios(std::move(plan), definition.scenarios, quiet);
}

PreparedCampaign prepareRecheck(const fs::path& source, const fs::path& folder, const ScenarioChoice& choice,
                                bool quiet) {
  Plan plan = readPlan(source);
  if (plan.isRecheck()) throw Error(source.string() + ": this is a recheck; name the campaign that has the recordings");
  plan.source = fs::relative(fs::absolute(source), fs::absolute(folder));
  plan.only = choice.only;
  plan.skip = choice.skip;
  if (choice.range) plan.range = choice.range;
  // The campaign's params apply to the new scenarios too, where those declare them.
  const std::vector<Param> declared =
      loadScenarios(readScenarioFiles(choice), {}, choice.limits, {installedUseFinder()}).params;
  std::erase_if(plan.settings,
                [&](const auto& setting) { return std::ranges::count(declared, setting.first, &Param::name) == 0; });
  for (const std::string& setting : choice.settings) {
    const auto [name, value] = splitSetting(setting);
    plan.settings[name] = value;
  }
  return withScenarios(std::move(plan), choice.places, quiet);
}

}  // namespace termos::campaign
