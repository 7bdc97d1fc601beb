#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/engine.h"
#include "explain/funnel.h"

namespace termos {

struct ExplainOptions {
  bool exhaustive = false;  ///< No count is ever a sample, however long that takes.
  bool strictEnd = false;
  EngineLimits limits;
  EngineGauge* gauge = nullptr;
};

/// Makes each scenario's funnel. It checks the scenario twice more, each time in an engine of its own: once under a
/// probe, and once as it is, for what that costs.
class Explainer {
 public:
  /// Interns names, as an Engine does. Keeps its references.
  Explainer(std::span<const Scenario> scenarios, Symbols& symbols, const ExplainOptions& options);
  ~Explainer();

  void handle(const Batch& batch);
  /// Once. No other thread may allocate memory meanwhile.
  std::vector<Funnel> finish(bool cutOff);

 private:
  class Case;
  std::vector<std::unique_ptr<Case>> cases_;
};

}  // namespace termos
