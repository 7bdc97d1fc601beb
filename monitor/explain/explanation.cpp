#include "explain/explanation.h"

#include "report/wording.h"

namespace termos {

std::vector<ScenarioExplanation> explanationsOf(const Summary& summary, const std::vector<Funnel>& funnels) {
  std::vector<ScenarioExplanation> explanations;
  for (std::size_t i = 0; i < funnels.size(); ++i) {
    ScenarioExplanation own{summary.scenarios[i], summary.tallies[i], &funnels[i]};
    for (const std::vector<Remark>* remarks : {&summary.doubts, &summary.warnings}) {
      for (const Remark& remark : *remarks) {
        const auto* about = std::get_if<ScenarioRemark>(&remark);
        if (about == nullptr || about->scenario != own.scenario.name) continue;
        own.remarks.push_back(worded(about->finding).text);
        const auto* gap = std::get_if<remark::CoverageGap>(&about->finding);
        if (gap != nullptr && gap->needsReceives) own.funnel = nullptr;
      }
    }
    explanations.push_back(std::move(own));
  }
  return explanations;
}

}  // namespace termos
