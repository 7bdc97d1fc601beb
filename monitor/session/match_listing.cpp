#include "session/match_listing.h"

#include "io/metronome.h"
#include "report/summary.h"

namespace termos {

MatchListing::MatchListing(std::span<const Scenario> scenarios, Symbols& symbols, const EngineLimits& limits,
                           const std::string& output)
    : scenarios_(scenarios),
      lines_(scenarios, symbols),
      out_(output),
      options_{.listMatches = true, .limits = limits},
      engine_(scenarios, symbols, options_, *this) {}

Ending MatchListing::run(EventSource& source, const Interrupted& interrupted) {
  out_.begin();
  Metronome readerCheck(std::chrono::milliseconds(100));
  Ending ending = pump(source, interrupted, [&](const Batch& batch) {
    engine_.handle(batch);
    out_.flush();
    if (readerCheck.due()) out_.checkReader();
  });
  engine_.finish(ending.cutOff);
  out_.flush();

  const std::vector<Tally> tallies = engine_.tallies();
  for (std::size_t i = 0; i < scenarios_.size(); ++i) {
    if (const auto& limit = tallies[i].stopped) ending.doubts.push_back(scenarios_[i].name + ": " + describe(*limit));
    if (tallies[i].matches == 0) ending.warnings.push_back(scenarios_[i].name + ": never matched");
  }
  return ending;
}

void MatchListing::found(const FoundMatch& match) {
  lines_.append(out_.buffer(), match);
  out_.spill();
}

}  // namespace termos
