#include "ruletest/test_run.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.h"
#include "io/input.h"
#include "report/alert.h"
#include "report/wording.h"
#include "stream/merge.h"
#include "traces/json_event.h"

namespace termos::ruletest {
namespace {

/// A test's own events, in one batch.
class WrittenEvents final : public EventSource {
 public:
  WrittenEvents(const std::vector<WrittenEvent>& events, Symbols& symbols) : events_(events), symbols_(symbols) {}

  bool next(Batch& batch) override {
    if (events_.empty()) return false;
    const auto arena = std::make_shared<Arena>();
    const JsonEventParser parse = makeJsonEventParser(symbols_);
    batch = {.promise = events_.back().time, .storage = {arena}};
    for (const WrittenEvent& event : std::exchange(events_, {})) {
      const std::string padded = event.json + std::string(Input::kPadding, ' ');
      batch.events.push_back(parse(std::string_view(padded).substr(0, event.json.size()), *arena));
    }
    return true;
  }

 private:
  std::span<const WrittenEvent> events_;
  Symbols& symbols_;
};

std::unique_ptr<EventSource> openEvents(const Test& test, const TestSetup& setup, Symbols& symbols) {
  std::vector<NamedSource> sources;
  if (!setup.traces.paths.empty()) {
    sources.push_back({"--trace", openTraces(setup.traces, symbols, 1, setup.session.untilFirstEnd)});
  }
  if (!test.events.empty())
    sources.push_back({"the test's events", std::make_unique<WrittenEvents>(test.events, symbols)});
  if (sources.empty()) throw Error("the test has no events, no `given` and no --trace");
  return mergeByTime(std::move(sources));
}

class VerdictCollector final : public SessionObserver {
 public:
  VerdictCollector(Session& session, std::vector<Observation>& into) : session_(session), into_(into) {
    session.observe(*this);
  }

  void raise(const Verdict& verdict) override {
    const Scenario& scenario = session_.scenarios().scenarios[verdict.scenario];
    into_.push_back({resultOf(verdict, scenario, session_.symbols())});
    if (verdict.outcome != Outcome::Fail && verdict.outcome != Outcome::Error) return;
    into_.back().story = explain(verdict, scenario, session_.symbols()).details;
  }

 private:
  Session& session_;
  std::vector<Observation>& into_;
};

/// Otherwise `expect no fail` of a misspelt name would hold for ever.
void checkNames(const Result& wanted, const std::vector<Scenario>& scenarios, const Replay& replay) {
  if (wanted.scenario.empty()) return;
  const auto scenario = std::ranges::find(scenarios, wanted.scenario, &Scenario::name);
  if (std::ranges::count(replay.leftOut, wanted.scenario) > 0) {
    throw Error(fmt::format("the test's --only or --skip leaves '{}' out", wanted.scenario));
  }
  if (scenario == scenarios.end()) {
    throw Error(fmt::format("there is no scenario '{}'{}", wanted.scenario,
                            hintAmong(wanted.scenario, replay.scenarios, "scenarios")));
  }
  std::vector<std::string> known = scenario->roles;
  for (const std::string& variable : scenario->variables) known.push_back('$' + variable);
  for (const auto& [name, value] : wanted.values) {
    if (std::ranges::count(known, name) > 0) continue;
    throw Error(fmt::format("{} has no '{}'; it has {}", wanted.scenario, name, fmt::join(known, ", ")));
  }
}

void addEnding(const Summary& summary, Replay& replay) {
  const auto add = [&](const char* word, std::string text) {
    replay.observations.push_back({{.word = word, .text = std::move(text)}});
  };
  std::vector<Remark> doubts = summary.doubts;
  // Each `error` verdict has to be expected by itself.
  std::erase_if(doubts, [](const Remark& doubt) {
    const auto* about = std::get_if<ScenarioRemark>(&doubt);
    return about != nullptr && std::holds_alternative<remark::RunsInError>(about->finding);
  });
  for (std::string& text : textsOf(doubts)) add("doubt", std::move(text));
  for (std::string& text : textsOf(summary.warnings)) add("warning", std::move(text));
  add("exit", std::to_string(static_cast<int>(summary.status())));
  for (std::size_t i = 0; i < summary.scenarios.size(); ++i) {
    const bool failed = summary.tallies[i].outcomes[indexOf(Outcome::Fail)] > 0;
    replay.toleratesFails = replay.toleratesFails || (failed && summary.scenarios[i].tolerance);
  }
}

}  // namespace

Result resultOf(const Verdict& verdict, const Scenario& scenario, const Symbols& symbols) {
  Result result{.word = std::string(verdict.waived ? "waived" : spelling(verdict.outcome)),
                .scenario = scenario.name,
                .time = verdict.time,
                .start = verdict.start,
                .reason = std::string(spelling(verdict.reason))};
  for (std::size_t role = 0; role < verdict.roles.size(); ++role) {
    if (verdict.roles[role] != NodeId::None)
      result.values.emplace_back(scenario.roles[role], symbols.node(verdict.roles[role]));
  }
  if (!verdict.witness) return result;
  for (const NamedValue& named : verdict.witness->values) {
    // A duration is written as its seconds, as in --verdicts.
    const OwnedValue value = LineScanner(asWords(*named.value)).value();
    if (!value->isMissing()) result.values.emplace_back('$' + named.name, value);
  }
  return result;
}

Replay replayTest(const TestFile& file, const Test& test, const TestSetup& setup, const DiagnosticSink& tell,
                  const Interrupted& interrupted) {
  Replay replay;
  std::optional<Session> session;
  atLine(file.path, test.line, [&] {
    const bool readsTraces = !setup.traces.paths.empty();
    if (readsTraces) replay.inputs = filesOf(setup.traces);
    session.emplace(
        setup.session, loadScenarioSet(setup.scenarios, tell),
        SessionSetup{.sampledWitnesses = SIZE_MAX, .sendsOnly = readsTraces ? sendsOnlySign(setup.traces) : nullptr});
  });
  const ScenarioSet& set = session->scenarios();
  for (const Scenario& scenario : set.scenarios) replay.scenarios.push_back(scenario.name);
  for (const std::string& path : set.paths()) replay.inputs.push_back(path);
  replay.leftOut = set.leftOut;
  for (const Expectation& expectation : test.expectations) {
    atLine(file.path, expectation.line, [&] { checkNames(expectation.wanted, set.scenarios, replay); });
  }
  VerdictCollector collector(*session, replay.observations);
  atLine(file.path, test.line, [&] {
    const Summary summary = session->run(*openEvents(test, setup, session->symbols()), interrupted);
    if (summary.error) throw Error(*summary.error);
    addEnding(summary, replay);
  });
  return replay;
}

}  // namespace termos::ruletest
