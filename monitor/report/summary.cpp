#include "report/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/json_object.h"
#include "io/text.h"
#include "report/blind_spots.h"
#include "report/shares.h"
#include "report/timing.h"
#include "report/unseen_names.h"
#include "report/waivers.h"
#include "report/wording.h"

namespace termos {
namespace {

std::uint64_t count(const Tally& tally, Outcome outcome) { return tally.outcomes[indexOf(outcome)]; }

std::optional<remark::Idle> idleness(const Scenario& scenario, const Tally& tally) {
  using Cause = remark::Idle::Cause;
  if (tally.runs > 0 || tally.reachedAssert > 0) return std::nullopt;
  const std::string& first = scenario.configurations.front().name;
  if (first.empty()) return remark::Idle{Cause::NoStart};
  if (tally.matches > 0)
    return remark::Idle{Cause::MatchedWithoutStart, tally.exact ? std::optional(tally.matches) : std::nullopt};
  // Where events bind the roles, nothing looks for the matches that no event names.
  if (!tally.exact) return remark::Idle{Cause::NoStart};
  return remark::Idle{.cause = Cause::NoMatch,
                      .configuration = scenario.sequence.size() == 1 ? std::optional(first) : std::nullopt};
}

/// Whether a negative scenario is idle only because what it forbids never came about.
bool heldByNotHappening(const Scenario& scenario, const Tally& tally) {
  if (scenario.kind != ScenarioKind::Negative) return false;
  const bool settingCame = scenario.configurations.front().name.empty() || tally.matches > 0 || !tally.exact;
  return (settingCame || !scenario.startedByEvents) && !NeededNames(scenario).awaitsEvents;
}

void judgeScenario(const Scenario& scenario, const Tally& tally, const std::vector<Finding>& misfits,
                   const Symbols& symbols, bool requireCoverage, Summary& summary) {
  const auto add = [&](bool isDoubt, Finding finding) {
    (isDoubt ? summary.doubts : summary.warnings).emplace_back(ScenarioRemark{scenario.name, std::move(finding)});
  };
  for (const Finding& misfit : misfits) add(requireCoverage && blinds(misfit), misfit);
  for (const HiddenError& error : tally.hiddenErrors) {
    add(requireCoverage || error.effect != HiddenError::Effect::NoMatch, remarkOn(error, scenario, symbols));
  }
  if (tally.stopped) add(true, *tally.stopped);
  if (tally.leftInAssert > 0) add(false, remark::RunsLeftInAssert{tally.leftInAssert});
  if (const std::uint64_t errors = count(tally, Outcome::Error); errors > 0) add(true, remark::RunsInError{errors});
  if (const std::uint64_t pending = count(tally, Outcome::Pending); pending > 0)
    add(false, remark::RunsPending{pending});
  for (std::size_t waiver = 0; waiver < scenario.waivers.size(); ++waiver) {
    if (waivedBy(waiver, tally) == 0) add(false, remark::UnusedWaiver{describeWaiver(scenario.waivers[waiver])});
  }
  if (const std::optional<remark::CoverageGap> gap = coverageGap(scenario, tally)) {
    add(requireCoverage, *gap);
  } else if (const auto idle = idleness(scenario, tally); idle && !heldByNotHappening(scenario, tally)) {
    add(false, *idle);
  }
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

std::uint64_t Summary::total(Outcome outcome) const {
  std::uint64_t sum = 0;
  for (const Tally& tally : tallies) sum += count(tally, outcome);
  return sum;
}

std::uint64_t Summary::violations() const {
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < tallies.size(); ++i) sum += violationsOf(scenarios[i], tallies[i]);
  return sum;
}

std::uint64_t Summary::waived() const {
  std::uint64_t sum = 0;
  for (const Tally& tally : tallies) sum += tally.waived;
  return sum;
}

ExitStatus Summary::status() const {
  if (error) return ExitStatus::Refused;
  if (violations() > 0) return ExitStatus::Violation;
  return doubts.empty() ? ExitStatus::Clean : ExitStatus::Untrusted;
}

std::optional<remark::CoverageGap> coverageGap(const Scenario& scenario, const Tally& tally) {
  const bool uncovered = scenario.kind == ScenarioKind::Purpose && count(tally, Outcome::Pass) == 0;
  const bool untested = scenario.kind == ScenarioKind::Positive && tally.reachedAssert == 0;
  if (!uncovered && !untested) return std::nullopt;
  return remark::CoverageGap{uncovered, idleness(scenario, tally)};
}

remark::Unevaluated remarkOn(const HiddenError& error, const Scenario& scenario, const Symbols& symbols) {
  remark::Unevaluated unevaluated{error, formatNodeId(symbols.node(error.node))};
  for (const StateRule& rule : rulesOf(scenario)) {
    const bool quoted = rule.span.line == error.expression.line && quote(scenario, rule.span) == error.expression.text;
    if (quoted && rule.span.file != nullptr) unevaluated.usedFile = rule.span.file->path;
  }
  return unevaluated;
}

bool hasEvents(const Batch& batch) {
  return std::ranges::any_of(batch.events, [](const Event& event) { return event.kind != EventKind::Tick; });
}

Ending withImpliedDoubts(Ending ending, bool sawEvents) {
  if (ending.cutOff && ending.doubts.empty()) ending.doubts.emplace_back(remark::CutOff());
  if (!sawEvents) ending.doubts.emplace_back(remark::NoEvents());
  return ending;
}

Summary summarise(std::span<const Scenario> scenarios, const Engine& engine, const Symbols& symbols, Ending ending,
                  bool sawEvents, bool requireCoverage) {
  Summary summary{Remarks(withImpliedDoubts(ending, sawEvents)), scenarios, engine.tallies(), engine.progress(),
                  std::move(ending)};
  if (const std::uint64_t ignored = summary.progress.ignoredEvents; ignored > 0) {
    summary.warnings.emplace_back(remark::IgnoredEvents{ignored});
  }
  std::vector<std::vector<Finding>> misfits(scenarios.size());
  if (sawEvents) {
    const ShownNames shown(engine.seenNames(), symbols);
    misfits = findMisfits(scenarios, shown);
    summary.namesInSight = namesInSight(scenarios, shown);
  }
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    judgeScenario(scenarios[i], summary.tallies[i], misfits[i], symbols, requireCoverage, summary);
  }
  return summary;
}

std::string summaryRowJson(const Scenario& scenario, const Tally& tally) {
  const auto ifExact = [&](std::uint64_t number) { return tally.exact ? std::optional(number) : std::nullopt; };
  JsonObject row;
  row.text("kind", spelling(scenario.kind))
      .place("matches", ifExact(tally.matches))
      .place("runs", ifExact(tally.runs))
      .number("pass", count(tally, Outcome::Pass))
      .number("fail", count(tally, Outcome::Fail))
      .place("inconclusive", ifExact(count(tally, Outcome::Inconclusive)))
      .number("pending", count(tally, Outcome::Pending))
      .number("error", count(tally, Outcome::Error))
      .number("reached_assert", tally.reachedAssert)
      .number("left_in_assert", tally.leftInAssert)
      .flag("violated", violationsOf(scenario, tally) > 0)
      .number("waived", tally.waived);
  if (scenario.tolerance) {
    row.json("tolerate", fmt::format("{}", scenario.tolerance->share))
        .number("tolerated", toleratedFails(scenario, tally))
        .json("shares", sharesJson(scenario, tally));
  }
  if (!scenario.waivers.empty()) row.json("waivers", waiversJson(scenario, tally));
  if (tally.timing) row.json("timing", timingJson(scenario, *tally.timing));
  if (tally.stopped) row.text("stopped", worded(*tally.stopped).text);
  return row.done();
}

std::string summaryJson(const Summary& summary) {
  JsonObject rows;
  for (std::size_t i = 0; i < summary.scenarios.size(); ++i) {
    rows.json(summary.scenarios[i].name, summaryRowJson(summary.scenarios[i], summary.tallies[i]));
  }
  const std::vector<remark::Worded> doubts = worded(summary.doubts);
  const std::vector<remark::Worded> warnings = worded(summary.warnings);
  const auto text = [](const remark::Worded& words) { return jsonString(words.text); };
  const auto kind = [](const remark::Worded& words) { return jsonString(words.kind); };
  JsonObject json;
  json.number("events", summary.progress.events)
      .number("ignored_events", summary.progress.ignoredEvents)
      .json("time", summary.progress.time ? formatSeconds(*summary.progress.time) : "null")
      .number("exit", indexOf(summary.status()))
      .json("scenarios", rows.done())
      .list("blind_spots", blindSpotsIn(summary), blindSpotJson)
      .list("in_sight", summary.namesInSight, jsonString)
      .list("doubts", doubts, text)
      .list("warnings", warnings, text)
      .list("doubt_kinds", doubts, kind)
      .list("warning_kinds", warnings, kind);
  if (summary.error) json.text("error", *summary.error);
  if (const std::optional<Slowness>& slow = summary.slowness) {
    const auto name = [&](std::size_t scenario) { return jsonString(summary.scenarios[scenario].name); };
    json.json("slow", JsonObject()
                          .list("scenarios", slow->scenarios, name)
                          .json("seconds", fmt::format("{:.2f}", slow->seconds))
                          .json("of", fmt::format("{:.2f}", slow->totalSeconds))
                          .done());
  }
  return json.done() + "\n";
}

std::vector<std::string> summaryTable(const Summary& summary) {
  std::vector<std::vector<std::string>> rows = {
      {"scenario", "kind", "matches", "runs", "pass", "fail", "inconclusive", "pending", "error"}};
  for (std::size_t i = 0; i < summary.scenarios.size(); ++i) {
    rows.push_back(cellsOf(summary.scenarios[i], summary.tallies[i]));
  }
  if (std::ranges::any_of(summary.scenarios, [](const Scenario& scenario) { return !scenario.waivers.empty(); })) {
    const auto column = std::ranges::find(rows.front(), "fail") - rows.front().begin() + 1;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      rows[row].insert(rows[row].begin() + column, row == 0 ? "waived" : withCommas(summary.tallies[row - 1].waived));
    }
  }
  std::vector<std::string> lines = aligned(rows, 2);
  if (!std::ranges::all_of(summary.tallies, &Tally::exact)) {
    lines.emplace_back("+ at least: no configuration links all the roles, so matches are not enumerated");
  }
  return lines;
}

std::vector<std::string> shareLines(const Summary& summary) {
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < summary.scenarios.size(); ++i) {
    const Scenario& scenario = summary.scenarios[i];
    for (std::string& line : waiverLines(scenario, summary.tallies[i])) lines.push_back(std::move(line));
    if (!scenario.tolerance) continue;
    const ShareReport report(scenario, summary.tallies[i]);
    const bool violated = violationsOf(scenario, summary.tallies[i]) > 0;
    lines.push_back(fmt::format("{}{}: {}", printable(scenario.name), violated ? " is violated" : "", report.headline));
    for (const std::string& line : report.lines()) lines.push_back("  " + line);
  }
  return lines;
}

std::string describe(const Slowness& slowness, const Summary& summary) {
  std::vector<std::string> names;
  for (const std::size_t scenario : slowness.scenarios) names.push_back(summary.scenarios[scenario].name);
  return fmt::format("{}{} took most of the time of this slow run: {:.1f} of {:.1f} processor seconds",
                     fmt::join(names, ", "), names.size() > 1 ? ", which share their configurations," : "",
                     slowness.seconds, slowness.totalSeconds);
}

std::string conclusion(const Summary& summary) {
  const std::uint64_t violations = summary.violations();
  const std::uint64_t tolerated = summary.total(Outcome::Fail) - violations - summary.waived();
  std::string text = fmt::format("{} in {}", violations == 0 ? "No violation" : counted(violations, "violation"),
                                 counted(summary.progress.events, "event"));
  if (summary.progress.time) text += fmt::format(", up to t={}", formatSeconds(*summary.progress.time));
  std::vector<std::string> excused;
  for (const auto& [fails, how] : {std::pair(tolerated, " tolerated"), std::pair(summary.waived(), " waived")}) {
    if (fails > 0) excused.push_back(counted(fails, violations == 0 ? "fail" : "more fail") + how);
  }
  if (!excused.empty()) text += fmt::format(" ({})", fmt::join(excused, ", "));
  if (summary.error) return text + ", but an error broke the run off.";
  return text + (summary.status() == ExitStatus::Untrusted ? ", but don't trust that: see above." : ".");
}

}  // namespace termos
