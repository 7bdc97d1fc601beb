#include "session/match_listing.h"

#include "io/json.h"
#include "io/metronome.h"
#include "report/summary.h"
#include "session/engine_minder.h"

namespace termos {

MatchListing::MatchListing(std::span<const Scenario> scenarios, Symbols& symbols, const EngineLimits& limits,
                           const std::string& output)
    : scenarios_(scenarios),
      symbols_(symbols),
      lines_(scenarios, symbols),
      out_(output),
      options_{.listMatches = true, .limits = limits, .gauge = &gauge_},
      engine_(scenarios, symbols, options_, *this) {}

Remarks MatchListing::run(EventSource& source, const Interrupted& interrupted) {
  out_.begin();
  const Crew alone(1);
  const EngineMinder minder(gauge_, engine_, alone, interrupted);
  Metronome readerCheck(std::chrono::milliseconds(100));
  const Ending ending = pump(source, interrupted, [&](const Batch& batch) {
    engine_.handle(batch);
    out_.flush();
    if (readerCheck.due()) out_.checkReader();
  });
  engine_.finish(ending.cutOff);
  out_.flush();

  const std::vector<Tally> tallies = engine_.tallies();
  Remarks remarks(ending);
  if (engine_.abandoned()) remarks.doubts.emplace_back(remark::RunInterrupted());
  for (std::size_t i = 0; i < scenarios_.size(); ++i) {
    const std::string& name = scenarios_[i].name;
    if (const auto& limit = tallies[i].stopped) remarks.doubts.emplace_back(ScenarioRemark{name, *limit});
    for (const HiddenError& error : tallies[i].hiddenErrors) {
      const bool isDoubt = error.effect == HiddenError::Effect::NoWrite;
      (isDoubt ? remarks.doubts : remarks.warnings)
          .emplace_back(ScenarioRemark{name, remarkOn(error, scenarios_[i], symbols_)});
    }
    if (tallies[i].matches == 0) remarks.warnings.emplace_back(ScenarioRemark{name, remark::NeverMatched()});
  }
  return remarks;
}

void MatchListing::found(const FoundMatch& match) {
  lines_.append(out_.buffer(), match);
  out_.spill();
}

}  // namespace termos
