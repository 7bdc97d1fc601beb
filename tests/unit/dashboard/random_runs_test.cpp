// On the reference checker's random scenarios and traces, which use every construct.

#include <doctest/doctest.h>

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

#include "dashboard/analysis.h"
#include "differential/feed.h"
#include "draw/automaton_graph.h"
#include "draw/run_chart.h"
#include "engine/engine.h"
#include "generator/generator.h"
#include "history/cut.h"
#include "language/load.h"

namespace termos {
namespace {

constexpr std::uint64_t kSeeds = 150;

/// That many seeds of cases with only messages and links, and as many of those with tables, updates and `on` rules.
std::vector<std::uint64_t> seeds(std::uint64_t count) {
  constexpr std::uint64_t kFirstWithState = 3301;
  std::vector<std::uint64_t> all;
  for (std::uint64_t i = 0; i < count; ++i) all.insert(all.end(), {1 + i, kFirstWithState + i});
  return all;
}

/// A few verdicts of each outcome and reason, from each scenario of a random case.
struct Sample final : ResultSink {
  explicit Sample(std::uint64_t seed) : generated(reference::generateCase(seed)) {
    for (const std::string& text : generated.files) {
      std::ranges::move(loadScenarios({{"random.termos", text}}).scenarios, std::back_inserter(scenarios));
    }
    Engine engine(scenarios, symbols, {.raised = 0b11111, .sampledWitnesses = SIZE_MAX}, *this);
    const auto source = makeSource(generated.trace, reference::Feed::SmallBatches, symbols);
    for (Batch batch; source->next(batch); engine.handle(batch)) past.add(batch);
    engine.finish(false);
    end = engine.progress().time.value_or(0);
  }

  void raise(const Verdict& verdict) override {
    if (++counts[{verdict.scenario, verdict.outcome, verdict.reason}] % 7 == 1) verdicts.push_back(verdict);
  }

  Rerun reopen(Time /*time*/) const {
    Rerun rerun{std::make_unique<Symbols>()};
    rerun.source = makeSource(generated.trace, reference::Feed::SmallBatches, *rerun.symbols);
    return rerun;
  }

  reference::Case generated;
  std::vector<Scenario> scenarios;
  Symbols symbols;
  /// So small that most runs begin before what it keeps in memory.
  Past past{4000, [this](Time time) { return reopen(time); }};
  Time end = 0;
  std::map<std::tuple<std::size_t, Outcome, Reason>, int> counts;
  std::vector<Verdict> verdicts;
};

void checkPath(const Scenario& scenario, const Verdict& verdict, const Witness& witness) {
  AutomatonGraph graph(scenario, 8);
  const AutomatonGraph::Path path = graph.follow(verdict);
  CHECK(std::ranges::count_if(path.hops, [](const auto& hop) { return hop.taken.has_value(); }) ==
        witness.taken.size());
  const AutomatonState& last = *graph.nodes()[path.end].state;
  CHECK((last.kind == AutomatonState::Kind::Stringent) == (verdict.outcome == Outcome::Pass));
  if (verdict.outcome == Outcome::Fail || verdict.outcome == Outcome::Pending)
    CHECK(last.kind == AutomatonState::Kind::Reject);
  const auto textOf = [](const Step* step) { return step->quote.text; };
  if (verdict.reason == Reason::Check) {
    CHECK(std::ranges::count(last.immediate, witness.cause.value_or(Quote()).text, textOf) > 0);
  } else if (verdict.reason != Reason::Expression) {
    CHECK(std::ranges::equal(last.enabled, witness.awaited, {}, textOf, &Quote::text));
  }
}

TEST_CASE("a witness leads through the automaton to the state in which its run ended") {
  std::size_t checked = 0;
  for (const std::uint64_t seed : seeds(kSeeds)) {
    CAPTURE(seed);
    const Sample sample(seed);
    for (const Verdict& verdict : sample.verdicts) {
      checkPath(sample.scenarios[verdict.scenario], verdict, verdict.witness.value_or(Witness()));
    }
    checked += sample.verdicts.size();
  }
  CHECK(checked > 500);
}

TEST_CASE("a run's diagram closes each frame, has them across all its lifelines, and has nothing beyond those") {
  using Row = SequenceChart::Row;
  std::size_t spans = 0;
  for (const std::uint64_t seed : seeds(kSeeds / 3)) {
    CAPTURE(seed);
    const Sample sample(seed);
    for (const Verdict& verdict : sample.verdicts) {
      AutomatonGraph graph(sample.scenarios[verdict.scenario], 8);
      const SequenceChart chart = chartOf(verdict, sample.symbols, graph, graph.follow(verdict));
      std::vector<std::string> open;
      for (const Row& row : chart.rows) {
        if (row.kind == Row::Kind::Open) open.push_back(row.tag);
        if (row.kind == Row::Kind::Divide || row.kind == Row::Kind::Close) REQUIRE(!open.empty());
        if (row.kind == Row::Kind::Divide) CHECK(row.tag == open.back());
        if (row.kind == Row::Kind::Close) open.pop_back();
        if (verdict.outcome == Outcome::Pending) CHECK((row.mark == Row::Mark::None || row.mark == Row::Mark::Awaited));
        if (verdict.outcome == Outcome::Fail && row.mark == Row::Mark::Culprit)
          CHECK(std::ranges::count(open, "assert") == 1);
        CHECK(std::bit_width(row.roles) <= chart.lifelines.size());
        if (row.kind != Row::Kind::Open) continue;
        CHECK(std::popcount(row.roles) == chart.lifelines.size());
        ++spans;
      }
      CHECK(open.empty());
    }
  }
  CHECK(spans > 50);
}

TEST_CASE("an analysis finds each of the run's events in the sub-trace") {
  std::size_t events = 0;
  for (const std::uint64_t seed : seeds(kSeeds / 3)) {
    CAPTURE(seed);
    const Sample sample(seed);
    for (const Verdict& verdict : sample.verdicts) {
      const Excerpt excerpt =
          gatherExcerpts(std::array{&verdict}, sample.scenarios, sample.past, sample.symbols).front();
      const auto analysis =
          nlohmann::json::parse(analysisJson({.verdict = verdict}, excerpt, sample.scenarios, sample.symbols, {}));
      CHECK(analysis["trouble"] == "");
      nlohmann::json byTransitions;
      nlohmann::json byRows;
      for (const auto& hop : analysis["path"]) {
        if (hop["hasEvent"]) byTransitions.push_back({hop["taken"], hop["t"]});
      }
      for (const auto& row : analysis["rows"]) {
        if (!row["taken"].is_null()) byRows.push_back({row["taken"], row["t"]});
      }
      CHECK(byRows == byTransitions);
      events += byRows.size();
    }
  }
  CHECK(events > 200);
}

TEST_CASE("every verdict can be cut out, and most with their roles' nodes alone") {
  std::size_t all = 0;
  std::size_t smallest = 0;
  for (const std::uint64_t seed : seeds(kSeeds)) {
    CAPTURE(seed);
    const Sample sample(seed);
    for (const Verdict& verdict : sample.verdicts) {
      const std::optional<CutPlan> plan =
          planCut([&](Time time) { return sample.reopen(time); }, sample.scenarios[verdict.scenario], {}, verdict,
                  sample.symbols, sample.end);
      CHECK(plan.has_value());
      ++all;
      smallest += plan && plan->nodes.size() == verdict.roles.size() && plan->stepsFrom == verdict.start ? 1 : 0;
    }
  }
  MESSAGE(smallest, " of ", all);
  CHECK(smallest > all * 3 / 4);
}

}  // namespace
}  // namespace termos
