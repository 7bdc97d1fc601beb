#pragma once

#include <string>
#include <vector>

#include "explain/funnel.h"
#include "report/summary.h"

namespace termos {

/// All that `termos explain` says of one scenario.
struct ScenarioExplanation {
  const Scenario& scenario;
  const Tally& tally;
  const Funnel* funnel = nullptr;    ///< Null if the scenario was not judged, since the input shows only sends.
  std::vector<std::string> remarks;  ///< Its doubts and warnings.
};

/// Keeps pointers into both.
std::vector<ScenarioExplanation> explanationsOf(const Summary& summary, const std::vector<Funnel>& funnels);

/// The scenario's text with the counts between its lines. It is printable.
std::string explanationText(const ScenarioExplanation& explanation);

/// One line of JSON, without its line end.
std::string explanationJson(const ScenarioExplanation& explanation);

}  // namespace termos
