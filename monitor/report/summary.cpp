#include "report/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/json.h"
#include "io/text.h"
#include "report/unseen_names.h"

namespace termos {
namespace {

std::uint64_t count(const Tally& tally, Outcome outcome) { return tally.outcomes[indexOf(outcome)]; }

/// A recording may hold the same doubt already.
void addOnce(std::vector<std::string>& doubts, const std::string& doubt) {
  if (std::ranges::count(doubts, doubt) == 0) doubts.push_back(doubt);
}

/// Why no run says anything about the scenario, if there was none.
std::optional<std::string> idleness(const Scenario& scenario, const Tally& tally) {
  if (tally.runs > 0 || tally.reachedAssert > 0) return std::nullopt;
  const bool configured = !scenario.configurations.front().name.empty();
  if (!configured) return "never started a run";
  if (tally.matches > 0) {
    return fmt::format("{} but never started a run",
                       tally.exact ? "had " + counted(tally.matches, "match") : "matched");
  }
  // Where events bind the roles, nothing looks for the matches that no event names.
  if (!tally.exact) return "never started a run";
  return scenario.sequence.size() == 1
             ? fmt::format("never matched: configuration {} never held", scenario.configurations.front().name)
             : "never matched: its configurations never held one after the other";
}

/// Whether a negative scenario is idle only because what it forbids never came about.
bool heldByNotHappening(const Scenario& scenario, const Tally& tally) {
  if (scenario.kind != ScenarioKind::Negative) return false;
  const bool settingCame = scenario.configurations.front().name.empty() || tally.matches > 0 || !tally.exact;
  return (settingCame || !scenario.startedByEvents) && !NeededNames(scenario).awaitsEvents();
}

std::string describe(const HiddenError& error, const Symbols& symbols) {
  const bool inConfiguration = error.effect == HiddenError::Effect::NoMatch;
  return fmt::format("`{}` (line {}) could not be evaluated {}, first at t={} for node {}: {}; so {}",
                     error.expression.text, error.expression.line, counted(error.count, "time"),
                     formatSeconds(error.time), formatNodeId(symbols.node(error.node)), error.detail,
                     inConfiguration ? "its configuration did not hold" : "no run started") +
         (error.detail.find("has no attribute") == std::string::npos
              ? ""
              : ". Guard a quantifier's member with `has`, as in `exists v in s : has(v.lane) and v.lane = 1`");
}

void judgeScenario(const Scenario& scenario, const Tally& tally, const std::vector<Misfit>& misfits,
                   const Symbols& symbols, bool requireCoverage, Summary& summary) {
  const auto about = [&](std::string_view what) { return fmt::format("{}: {}", scenario.name, what); };
  std::vector<std::string>& gaps = requireCoverage ? summary.doubts : summary.warnings;
  for (const Misfit& misfit : misfits) {
    (misfit.kind == Misfit::Kind::UnseenName ? gaps : summary.warnings).push_back(about(misfit.text));
  }
  for (const HiddenError& error : tally.hiddenErrors) {
    (error.effect == HiddenError::Effect::NoRun ? summary.doubts : gaps).push_back(about(describe(error, symbols)));
  }
  if (tally.stopped) summary.doubts.push_back(about(describe(*tally.stopped)));
  if (tally.leftInAssert > 0) {
    summary.warnings.push_back(
        about(counted(tally.leftInAssert, "run") + " ended without a verdict inside the assert, because a node left"));
  }
  if (const std::uint64_t errors = count(tally, Outcome::Error); errors > 0) {
    summary.doubts.push_back(about(counted(errors, "run") + " ended in an error"));
  }
  if (const std::uint64_t pending = count(tally, Outcome::Pending); pending > 0) {
    summary.warnings.push_back(about(counted(pending, "run") + " still pending when the input ended"));
  }
  if (const std::optional<std::string> gap = coverageGap(scenario, tally)) {
    gaps.push_back(about(*gap));
  } else if (const auto idle = idleness(scenario, tally); idle && !heldByNotHappening(scenario, tally)) {
    summary.warnings.push_back(about(*idle));
  }
}

void appendRow(std::string& out, const Scenario& scenario, const Tally& tally) {
  const auto bounded = [&](std::uint64_t number) { return tally.exact ? std::to_string(number) : "null"; };
  out += fmt::format(R"({}:{{"kind":"{}","matches":{},"runs":{},"pass":{},"fail":{},"inconclusive":{},"pending":{},)"
                     R"("error":{},"reached_assert":{},"left_in_assert":{})",
                     jsonString(scenario.name), spelling(scenario.kind), bounded(tally.matches), bounded(tally.runs),
                     count(tally, Outcome::Pass), count(tally, Outcome::Fail),
                     bounded(count(tally, Outcome::Inconclusive)), count(tally, Outcome::Pending),
                     count(tally, Outcome::Error), tally.reachedAssert, tally.leftInAssert);
  if (tally.stopped) appendJsonString(out += ",\"stopped\":", describe(*tally.stopped));
  out += '}';
}

std::vector<std::string> cellsOf(const Scenario& scenario, const Tally& tally) {
  const auto bounded = [&](std::uint64_t number) { return withCommas(number) + (tally.exact ? "" : "+"); };
  return {printable(scenario.name) + (tally.stopped ? " (stopped)" : ""),
          std::string(spelling(scenario.kind)),
          bounded(tally.matches),
          bounded(tally.runs),
          withCommas(count(tally, Outcome::Pass)),
          withCommas(count(tally, Outcome::Fail)),
          bounded(count(tally, Outcome::Inconclusive)),
          withCommas(count(tally, Outcome::Pending)),
          withCommas(count(tally, Outcome::Error))};
}

}  // namespace

std::string_view spelling(ScenarioKind kind) {
  constexpr std::array<std::string_view, 3> kWords = {"positive", "negative", "purpose"};
  return kWords[indexOf(kind)];
}

std::string describe(const LimitReached& stop) {
  switch (stop.kind) {
    case LimitReached::Kind::Runs:
      return fmt::format("it needs more than {} runs at once (--max-runs)", stop.limit);
    case LimitReached::Kind::Matches:
      return fmt::format("it needs more than {} matches at once (--max-matches)", stop.limit);
    case LimitReached::Kind::Keys:
      return fmt::format("its 'once per' needs more than {} keys at once (--max-keys)", stop.limit);
    case LimitReached::Kind::Repeats:
      break;
  }
  return fmt::format("a run goes through its 'repeat' more than {} times without an event (--max-repeats)", stop.limit);
}

std::uint64_t Summary::total(Outcome outcome) const {
  std::uint64_t sum = 0;
  for (const Tally& tally : tallies) sum += count(tally, outcome);
  return sum;
}

ExitStatus Summary::status() const {
  if (error) return ExitStatus::Refused;
  if (total(Outcome::Fail) > 0) return ExitStatus::Violation;
  return doubts.empty() ? ExitStatus::Clean : ExitStatus::Untrusted;
}

std::optional<std::string> coverageGap(const Scenario& scenario, const Tally& tally) {
  const std::optional<std::string> idle = idleness(scenario, tally);
  if (scenario.kind == ScenarioKind::Purpose && count(tally, Outcome::Pass) == 0) {
    return "not covered: " + (idle ? "it " + *idle : "no run reached its assert");
  }
  if (scenario.kind == ScenarioKind::Positive && tally.reachedAssert == 0) {
    return "not tested: " + (idle ? "it " + *idle : "no run reached its assert");
  }
  return std::nullopt;
}

bool hasEvents(const Batch& batch) {
  return std::ranges::any_of(batch.events, [](const Event& event) { return event.kind != EventKind::Tick; });
}

void cutOff(Ending& ending, const std::string& why) {
  ending.cutOff = true;
  addOnce(ending.doubts, why);
}

std::vector<std::string> doubtsAboutInput(const Ending& ending, bool sawEvents) {
  std::vector<std::string> doubts = ending.doubts;
  if (ending.cutOff && doubts.empty()) doubts.emplace_back("the input was cut off");
  if (!sawEvents) addOnce(doubts, std::string(kNoEvents));
  return doubts;
}

Summary summarise(std::span<const Scenario> scenarios, const Engine& engine, const Symbols& symbols, Ending ending,
                  bool sawEvents, bool requireCoverage) {
  Summary summary{scenarios, engine.tallies(), engine.progress(), std::move(ending)};
  summary.doubts = doubtsAboutInput(summary.ending, sawEvents);
  summary.warnings = summary.ending.warnings;
  if (summary.progress.ignoredEvents > 0) {
    summary.warnings.push_back(
        fmt::format("ignored {} at nodes that had left", counted(summary.progress.ignoredEvents, "event")));
  }
  std::vector<std::vector<Misfit>> misfits(scenarios.size());
  if (sawEvents) misfits = findMisfits(scenarios, ShownNames(engine.seenNames(), symbols));
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    judgeScenario(scenarios[i], summary.tallies[i], misfits[i], symbols, requireCoverage, summary);
  }
  return summary;
}

std::string summaryJson(const Summary& summary) {
  const std::optional<Time> time = summary.progress.time;
  std::string out = fmt::format(R"({{"events":{},"ignored_events":{},"time":{},"exit":{},"scenarios":{{)",
                                summary.progress.events, summary.progress.ignoredEvents,
                                time ? formatSeconds(*time) : "null", static_cast<int>(summary.status()));
  for (std::size_t i = 0; i < summary.scenarios.size(); ++i) {
    appendRow(out += i == 0 ? "" : ",", summary.scenarios[i], summary.tallies[i]);
  }
  const auto appendText = [&](const std::string& text) { appendJsonString(out, text); };
  appendJsonList(out += "},\"doubts\":", "[]", summary.doubts, appendText);
  appendJsonList(out += ",\"warnings\":", "[]", summary.warnings, appendText);
  if (summary.error) appendJsonString(out += ",\"error\":", *summary.error);
  return out + "}\n";
}

std::vector<std::string> summaryTable(const Summary& summary) {
  std::vector<std::vector<std::string>> rows = {
      {"scenario", "kind", "matches", "runs", "pass", "fail", "inconclusive", "pending", "error"}};
  for (std::size_t i = 0; i < summary.scenarios.size(); ++i) {
    rows.push_back(cellsOf(summary.scenarios[i], summary.tallies[i]));
  }
  std::vector<std::string> lines = aligned(rows, 2);
  if (!std::ranges::all_of(summary.tallies, &Tally::exact)) {
    lines.emplace_back("+ at least: no configuration links all the roles, so matches are not enumerated");
  }
  return lines;
}

std::string conclusion(const Summary& summary) {
  const std::uint64_t fails = summary.total(Outcome::Fail);
  std::string text = fmt::format("{} in {}", fails == 0 ? "No violation" : counted(fails, "violation"),
                                 counted(summary.progress.events, "event"));
  if (summary.progress.time) text += fmt::format(", up to t={}", formatSeconds(*summary.progress.time));
  if (summary.error) return text + ", but an error broke the run off.";
  return text + (summary.status() == ExitStatus::Untrusted ? ", but don't trust that: see above." : ".");
}

}  // namespace termos
