#include "campaign/results.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "campaign/folder.h"
#include "io/process.h"
#include "io/text.h"

namespace termos::campaign {
namespace {

/// Gives each scenario its blind spots, in the words of the first run that has each.
void addBlindSpots(Results& results) {
  std::set<std::string> inSight;
  for (const RunRow& row : results.runs) inSight.insert(row.result.inSight.begin(), row.result.inSight.end());
  for (ScenarioRow& total : results.scenarios) {
    std::set<std::string> told;
    for (const RunRow& row : results.runs) {
      if (!row.result.blindSpots) continue;
      for (const BlindSpot& spot : *row.result.blindSpots) {
        if (spot.scenario != total.scenario.name || inSight.contains(spot.name) || !told.insert(spot.name).second)
          continue;
        total.blindSpots.push_back(fmt::format("in run {}, {}", row.run.name, spot.text));
      }
    }
  }
}

void doubtMissingCoverage(Results& results) {
  for (const ScenarioRow& row : results.scenarios) {
    for (const std::string& lack : row.lacks()) results.doubts.push_back(row.scenario.name + ": " + lack);
  }
  results.runsWithUnknownBlindSpots = std::ranges::count_if(
      results.runs, [](const RunRow& row) { return row.result.events > 0 && !row.result.blindSpots; });
}

/// One run's warning may be chance. One that all give, such as of a misspelt name, is about the campaign.
Words sharedWarnings(const std::vector<RunRow>& runs) {
  std::optional<Words> shared;
  for (const RunRow& row : runs) {
    if (row.result.events == 0) continue;
    if (!shared) shared = row.result.warnings;
    std::erase_if(*shared, [&](const std::string& text) { return std::ranges::count(row.result.warnings, text) == 0; });
  }
  return shared.value_or(Words());
}

/// With these in place of its own --only options, if there are any.
Words withOnly(Words arguments, const Words& only) {
  if (only.empty()) return arguments;
  for (auto option = arguments.begin(); (option = std::find(option, arguments.end(), "--only")) != arguments.end();) {
    option = arguments.erase(option, option + 2);
  }
  for (const std::string& name : only) arguments += {"--only", name};
  return arguments;
}

}  // namespace

std::string_view keyOf(Mark mark) {
  constexpr std::array<std::string_view, 10> kKeys = {"pass",    "fail",      "error",  "unseen", "untested",
                                                      "covered", "uncovered", "unsure", "none",   "waived"};
  return kKeys[static_cast<std::size_t>(mark)];
}

std::string_view wordFor(RunState state) {
  constexpr std::array<std::string_view, kRunStateCount> kWords = {"clean",     "violating", "crashed",   "timed out",
                                                                   "untrusted", "in error",  "unfinished"};
  return kWords[static_cast<std::size_t>(state)];
}

std::string describe(const RunResult& result) {
  const std::string violations = counted(result.violations(), "violation");
  std::string text = result.state == RunState::Violation ? violations : std::string(wordFor(result.state));
  if (result.state != RunState::Violation && result.violations() > 0) text += ", with " + violations;
  if (result.doubts.empty()) return text;
  return text + (result.state == RunState::Violation ? ", and a doubt: " : ": ") + result.doubts.front();
}

std::string describe(const StateCounts& states) {
  Words parts;
  for (std::size_t state = 0; state < states.size(); ++state) {
    if (states[state] > 0)
      parts.push_back(fmt::format("{} {}", withCommas(states[state]), wordFor(static_cast<RunState>(state))));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

Counts RunRow::counts(const PlannedScenario& scenario) const {
  const auto found = result.scenarios.find(scenario.name);
  return found == result.scenarios.end() ? Counts() : found->second;
}

Mark RunRow::mark(const PlannedScenario& scenario) const {
  if (!result.scenarios.contains(scenario.name)) return Mark::None;
  const Counts own = counts(scenario);
  if (own.violations() > 0) return Mark::Fail;
  if (own.error > 0 || own.stopped) return Mark::Error;
  if (scenario.kind == "purpose") return own.pass > 0 ? Mark::Covered : Mark::Uncovered;
  if (!result.doubts.empty()) return Mark::Unsure;
  if (own.waived > 0) return Mark::Waived;
  if (scenario.kind == "negative") return Mark::Unseen;
  return own.pass > 0 ? Mark::Pass : Mark::Untested;
}

std::string RunRow::cell(const PlannedScenario& scenario) const {
  const Mark own = mark(scenario);
  const Counts all = counts(scenario);
  if (own == Mark::Waived) return fmt::format("waived ({})", withCommas(all.waived));
  const std::string text =
      own == Mark::Fail ? fmt::format("fail ({})", withCommas(all.violations())) : std::string(keyOf(own));
  return all.waived > 0 ? fmt::format("{}, {} waived", text, withCommas(all.waived)) : text;
}

void ScenarioRow::add(const RunRow& row) {
  const Counts own = row.counts(scenario);
  counts.pass += own.pass;
  counts.fail += own.fail;
  counts.tolerated += own.tolerated;
  counts.waived += own.waived;
  counts.pending += own.pending;
  counts.error += own.error;
  counts.reachedAssert += own.reachedAssert;
  if (own.slack && (!counts.slack || own.slack->least < counts.slack->least)) counts.slack = own.slack;
  passingRuns += own.pass > 0 ? 1 : 0;
  failingRuns += own.fail > 0 ? 1 : 0;
  violatingRuns += own.violations() > 0 ? 1 : 0;
}

std::optional<std::string> ScenarioRow::gap() const {
  if (isPurpose() && counts.pass == 0) return "not covered by any run";
  if (scenario.kind == "positive" && counts.reachedAssert == 0) return "not tested by any run";
  return std::nullopt;
}

Words ScenarioRow::lacks() const {
  Words all = blindSpots;
  if (const std::optional<std::string> own = gap()) all.insert(all.begin(), *own);
  return all;
}

std::string ScenarioRow::finding(std::size_t runs) const {
  const auto share = [&](std::string_view what, std::size_t some) {
    return fmt::format("{} {} of {}", what, withCommas(some), counted(runs, "run"));
  };
  const std::string waived = counts.waived > 0 ? fmt::format(", {} waived", counted(counts.waived, "fail")) : "";
  if (violatingRuns > 0) return share("violated in", violatingRuns) + waived;
  if (counts.error > 0) return counted(counts.error, "error verdict") + waived;
  if (counts.waived > 0 && counts.pass == 0)
    return fmt::format("{} waived, and no other", counted(counts.waived, "fail"));
  if (scenario.kind == "negative") return blindSpots.empty() ? "not seen" : "not seen, but partly blind";
  const std::string tolerated =
      counts.tolerated > 0 ? fmt::format(", {} tolerated", counted(counts.tolerated, "fail")) : "";
  return gap().value_or(share(isPurpose() ? "covered by" : "passes seen in", passingRuns) + tolerated + waived);
}

ExitStatus Results::status() const {
  if (states[static_cast<std::size_t>(RunState::Error)] > 0) return ExitStatus::Refused;
  if (std::ranges::any_of(scenarios, [](const ScenarioRow& row) { return row.violatingRuns > 0; }))
    return ExitStatus::Violation;
  const bool allClean = states[static_cast<std::size_t>(RunState::Clean)] == runs.size();
  return allClean && doubts.empty() ? ExitStatus::Clean : ExitStatus::Untrusted;
}

std::string Results::conclusion() const {
  std::string text = fmt::format("{}: {}.", counted(runs.size(), "run"), describe(states));
  if (const auto purposes = std::ranges::count_if(scenarios, &ScenarioRow::isPurpose); purposes > 0) {
    const auto covered =
        std::ranges::count_if(scenarios, [](const ScenarioRow& row) { return row.isPurpose() && !row.gap(); });
    text += fmt::format(" {} of {} covered.", covered, counted(purposes, "purpose"));
  }
  const auto untested =
      std::ranges::count_if(scenarios, [](const ScenarioRow& row) { return !row.isPurpose() && row.gap(); });
  if (untested > 0) text += fmt::format(" {} never tested.", counted(untested, "requirement"));
  std::uint64_t waived = 0;
  for (const ScenarioRow& row : scenarios) waived += row.counts.waived;
  if (waived > 0) text += fmt::format(" {} waived.", counted(waived, "fail"));
  return status() == ExitStatus::Untrusted ? text + " No violation seen, but don't trust that." : text;
}

Results collect(const Campaign& campaign) {
  const Plan& plan = campaign.plan;
  Results results{campaign};
  for (const PlannedRun& run : plan.runs) {
    const RunFiles files(campaign.folder, run);
    RunRow row{run, resultOf(plan, run, campaign.folder)};
    row.hasRecording = isFile(recordingOf(plan, run, campaign.folder));
    row.hasReport = row.result.state != RunState::Unfinished && isFile(files.report);
    row.hasLog = isFile(files.log);
    ++results.states[static_cast<std::size_t>(row.result.state)];
    if (row.result.state != RunState::Unfinished && !row.result.doubts.empty()) {
      results.doubts.push_back(run.name + ": " + describe(row.result));
    }
    results.runs.push_back(std::move(row));
  }
  if (const std::size_t unfinished = results.states[static_cast<std::size_t>(RunState::Unfinished)]; unfinished > 0) {
    results.doubts.insert(results.doubts.begin(), counted(unfinished, "run") + " did not finish");
  }
  for (const PlannedScenario& scenario : plan.scenarios) {
    results.scenarios.push_back({scenario});
    for (const RunRow& row : results.runs) results.scenarios.back().add(row);
  }
  addBlindSpots(results);
  if (plan.requireCoverage) doubtMissingCoverage(results);
  results.warnings = sharedWarnings(results.runs);
  return results;
}

std::vector<const RunRow*> rankedBySlack(const Results& results, const PlannedScenario& scenario) {
  std::multimap<double, const RunRow*> bySlack;
  for (const RunRow& row : results.runs) {
    if (const std::optional<LeastSlack> slack = row.counts(scenario).slack) bySlack.emplace(slack->least, &row);
  }
  std::vector<const RunRow*> ranked;
  for (const auto& [least, row] : bySlack) ranked.push_back(row);
  return ranked;
}

std::string reproduction(const Results& results, const RunRow& row, const PlannedScenario& scenario,
                         const Viewpoint& from) {
  const Plan& plan = results.campaign.plan;
  if (!row.hasRecording && !plan.isRecheck()) return simulation(results, row, from, {scenario.name});
  Words words = {from.termos, "replay", "--trace", recordingOf(plan, row.run, from.folder).lexically_normal()};
  // A recording holds the scenarios, params and options of its own run.
  if (plan.isRecheck()) words += checkingArguments(plan, row.run, from.folder);
  return shellCommand(withOnly(words, {scenario.name}));
}

std::string simulation(const Results& results, const RunRow& row, const Viewpoint& from, const Words& only) {
  const Plan& plan = results.campaign.plan;
  if (plan.isRecheck()) return {};
  Words words = {from.termos, "watch"};
  words += withOnly(watchArguments(plan, row.run, from.folder), only);
  words += {"--", "env", "-C", plan.directory};
  return shellCommand(words += commandOf(plan, row.run, ".", results.campaign.termos));
}

}  // namespace termos::campaign
