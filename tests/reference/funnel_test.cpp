// The counts of `termos explain`, against the reference checker.

#include <doctest/doctest.h>

#include <algorithm>

#include "differential/compare.h"
#include "differential/feed.h"
#include "explain/explainer.h"

namespace termos::reference {
namespace {

std::vector<Funnel> funnelsOf(const Trial& trial, const Trace& trace) {
  Symbols symbols;
  Explainer explainer(trial.loaded.scenarios, symbols, {.exhaustive = true});
  const std::unique_ptr<EventSource> source = makeSource(trace, Feed::SmallBatches, symbols);
  for (Batch batch; source->next(batch);) explainer.handle(batch);
  return explainer.finish(false);
}

void checkConfigurations(const Funnel& funnel, const Checked& checked) {
  if (funnel.configurations.size() > 1) CHECK(funnel.configurations.back().held == checked.matches.size());
  if (funnel.configurations.size() == 1 && !checked.matches.empty()) CHECK(funnel.configurations.back().held > 0);
  if (funnel.configurations.size() == 1 && isConnected(*checked.scenario) && checked.matches.empty()) {
    CHECK(funnel.configurations.back().held == 0);
  }
}

/// An event may also fit a run that leaves no verdict or that it ends in an error, or be held back by `once per`.
bool takesAllThatFits(const Checked& checked) {
  return checked.sequence.size() == 1 && !checked.scenario->oncePer &&
         std::ranges::count(checked.verdicts, "error", &Verdict::outcome) == 0;
}

void checkEvents(const Funnel& funnel, const Checked& checked) {
  std::map<int, std::pair<std::uint64_t, std::uint64_t>> fittedAndTaken;  // By line.
  for (const auto& [statement, count] : checked.eventsTaken) fittedAndTaken[statement->span.line].second += count;
  for (const StepFunnel& step : funnel.steps) {
    for (const EventFunnel& events : step.events) {
      std::uint64_t accounted = events.fitted;
      for (const Hurdle& hurdle : events.hurdles) accounted += hurdle.refused;
      CHECK(accounted == events.seen);
      const bool isFirstEvent =
          !events.forbidden && std::ranges::count(events.hurdles, Hurdle::Kind::Id, &Hurdle::kind) == 0;
      if (isFirstEvent) fittedAndTaken[step.quote.line].first += events.fitted;
      if (!events.forbidden && step.runs > 0) CHECK(events.fitted > 0);
    }
  }
  for (const auto& [line, counts] : fittedAndTaken) {
    INFO("line ", line);
    CHECK(counts.first >= counts.second);
    if (takesAllThatFits(checked)) CHECK(counts.first == counts.second);
  }
}

void checkEnds(const Funnel& funnel, const Checked& checked) {
  std::map<std::pair<std::string, std::string>, std::uint64_t> shown;
  for (const StepFunnel& step : funnel.steps) {
    for (const RunStops& stops : step.stops) {
      if (stops.outcome)
        shown[{std::string(spelling(*stops.outcome)), std::string(spelling(stops.reason))}] += stops.count;
    }
  }
  std::map<std::pair<std::string, std::string>, std::uint64_t> ended;
  for (const Verdict& verdict : checked.verdicts) ++ended[{verdict.outcome, verdict.reason}];
  for (const auto& [how, count] : shown) CHECK_MESSAGE(ended.contains(how), how.first, " ", how.second);
  for (const auto& [how, count] : ended) {
    if ((how.first == "inconclusive" && !isConnected(*checked.scenario)) || how.first == "error") continue;
    // A run that waited for several steps shows at each.
    const bool endsAtOneStep = how.second == "done" || how.second == "check";
    CHECK_MESSAGE((endsAtOneStep ? shown[how] == count : shown[how] >= count), how.first, " ", how.second);
  }
}

void checkFunnels(std::uint64_t step) {
  for (std::uint64_t seed = 1; seed <= 4400; seed += step) {
    const Case generated = generateCase(seed);
    const Trial trial = prepare(generated);
    const std::vector<Funnel> funnels = funnelsOf(trial, generated.trace);
    for (std::size_t i = 0; i < funnels.size(); ++i) {
      INFO("scenario ", trial.loaded.scenarios[i].name, " of: build/tests/compare_seeds ", seed);
      checkConfigurations(funnels[i], trial.expected[i]);
      checkEvents(funnels[i], trial.expected[i]);
      checkEnds(funnels[i], trial.expected[i]);
    }
  }
}

TEST_CASE("the funnels agree with the reference on every tenth seed") { checkFunnels(10); }
TEST_CASE("the funnels agree with the reference on all seeds up to 4400" * doctest::test_suite("long")) {
  checkFunnels(1);
}

}  // namespace
}  // namespace termos::reference
