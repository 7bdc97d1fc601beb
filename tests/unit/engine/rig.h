#pragma once

#include <string>
#include <utility>
#include <vector>

#include "engine/engine.h"
#include "support/event_script.h"
#include "support/scenario_text.h"

namespace termos {

/// An engine to feed by hand.
class Rig : public EventScript, private ResultSink {
 public:
  explicit Rig(std::string text, const EngineOptions& options = {})
      : scenarios_(loadScenarioText(std::move(text))), engine(scenarios_, symbols, options, *this) {}

  Tally tally(std::size_t scenario = 0) const { return engine.tallies()[scenario]; }
  std::uint64_t count(Outcome outcome, std::size_t scenario = 0) const {
    return tally(scenario).outcomes[indexOf(outcome)];
  }

 private:
  void play(const Batch& batch) override { engine.handle(batch); }
  void raise(const Verdict& verdict) override { verdicts.push_back(verdict); }

  std::vector<Scenario> scenarios_;

 public:
  Engine engine;
  std::vector<Verdict> verdicts;
};

}  // namespace termos
