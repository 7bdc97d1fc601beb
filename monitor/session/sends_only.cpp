#include "session/sends_only.h"

#include <algorithm>

#include "language/load.h"

namespace termos {

bool needsReceives(const Scenario& scenario) {
  return std::ranges::any_of(NeededNames(scenario).messages, [](const auto& named) {
    return named.second.kinds.contains(EventKind::Receive) || named.second.forbiddenKinds.contains(EventKind::Receive);
  });
}

std::vector<Scenario> withoutRulesOnReceives(std::span<const Scenario> scenarios) {
  const std::vector<SourceFile> text = {{"", "scenario idle { roles n  n does never where false  assert true }"}};
  const Scenario idle = loadScenarios(text).scenarios.at(0);
  std::vector<Scenario> kept;
  for (const Scenario& scenario : scenarios) kept.push_back(needsReceives(scenario) ? idle : scenario);
  return kept;
}

void markRulesOnReceives(Summary& summary, bool requireCoverage) {
  for (std::size_t i = 0; i < summary.scenarios.size(); ++i) {
    const Scenario& scenario = summary.scenarios[i];
    if (!needsReceives(scenario)) continue;
    summary.tallies[i] = {};
    const auto isAboutIt = [&](const Remark& remark) {
      const auto* about = std::get_if<ScenarioRemark>(&remark);
      return about != nullptr && about->scenario == scenario.name;
    };
    std::erase_if(summary.doubts, isAboutIt);
    std::erase_if(summary.warnings, isAboutIt);
    const remark::CoverageGap gap{.isPurpose = scenario.kind == ScenarioKind::Purpose, .needsReceives = true};
    (requireCoverage ? summary.doubts : summary.warnings).emplace_back(ScenarioRemark{scenario.name, gap});
  }
}

}  // namespace termos
