#include "campaign/tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/text.h"

namespace termos::campaign {
namespace {

std::string leastSlackText(const Counts& counts) {
  if (!counts.slack) return {};
  const double nanoseconds = counts.slack->least * 1e9;
  return nanoseconds < 0x1p63 ? formatDuration(std::llround(nanoseconds)) : fmt::format("{}s", counts.slack->least);
}

std::string rolesText(const Values& roles) {
  Words parts;
  for (const auto& [role, node] : roles) parts.push_back(role + "=" + node);
  return fmt::to_string(fmt::join(parts, " "));
}

bool isTelling(const Comparison& comparison, std::size_t scenario) {
  const auto failed = [&](const ValueGroup& group) { return group.scenarios[scenario].total.counts.fail > 0; };
  return std::ranges::any_of(comparison.groups, failed) ||
         std::ranges::binary_search(comparison.differences, scenario, {}, &Difference::scenario);
}

ResultTable withoutEmptyColumns(ResultTable table) {
  for (auto column = std::ssize(table.headings) - 1; column >= 0; --column) {
    if (std::ranges::any_of(table.rows, [&](const auto& row) { return !row[column].text.empty(); })) continue;
    table.headings.erase(table.headings.begin() + column);
    for (std::vector<TableCell>& row : table.rows) row.erase(row.begin() + column);
  }
  return table;
}

}  // namespace

ResultTable statesByValue(const Comparison& comparison) {
  ResultTable table{{comparison.parameter, "runs"}};
  for (const ValueGroup& group : comparison.groups) table.rows.push_back({{group.value}, {describe(group.states)}});
  return table;
}

ResultTable totalsByValue(const Comparison& comparison, bool tellingOnly) {
  const ValueGroup& first = comparison.groups.front();
  ResultTable table{
      {"scenario", comparison.parameter, "over its runs", "pass", "fail", "least slack", "against " + first.value}};
  for (std::size_t scenario = 0; scenario < first.scenarios.size(); ++scenario) {
    if (tellingOnly && !isTelling(comparison, scenario)) continue;
    for (const ValueGroup& group : comparison.groups) {
      const ScenarioRow& total = group.scenarios[scenario].total;
      table.rows.push_back(
          {{total.scenario.name},
           {group.value},
           {total.finding(group.runs), nullptr, total.violatingRuns > 0 ? std::optional(Mark::Fail) : std::nullopt},
           {withCommas(total.counts.pass)},
           {withCommas(total.counts.fail)},
           {leastSlackText(total.counts)},
           {group.scenarios[scenario].change()}});
    }
  }
  return withoutEmptyColumns(std::move(table));
}

ResultTable differencesByRun(const Results& results, const Comparison& comparison) {
  ResultTable table{{"scenario", "runs that differ"}};
  for (const ValueGroup& group : comparison.groups) table.headings.push_back(comparison.parameter + "=" + group.value);
  for (const Difference& difference : comparison.differences) {
    const PlannedScenario& scenario = results.campaign.plan.scenarios[difference.scenario];
    std::vector<TableCell> cells = {{scenario.name}, {difference.name}};
    for (const RunRow* row : difference.runs) {
      cells.push_back(row != nullptr ? TableCell{row->cell(scenario), row, row->mark(scenario)} : TableCell());
    }
    table.rows.push_back(std::move(cells));
  }
  return withoutEmptyColumns(std::move(table));
}

ResultTable closestRuns(const Results& results, std::size_t mostOfEach) {
  std::vector<const ScenarioRow*> timed;
  for (const ScenarioRow& total : results.scenarios) {
    if (total.counts.slack) timed.push_back(&total);
  }
  std::ranges::stable_sort(timed, {}, [](const ScenarioRow* total) { return total->counts.slack->least; });
  ResultTable table{{"scenario", "least slack", "run", "result", "at t", "roles"}};
  for (const ScenarioRow* total : timed) {
    const PlannedScenario& scenario = total->scenario;
    std::vector<const RunRow*> ranked = rankedBySlack(results, scenario);
    ranked.resize(std::min(ranked.size(), mostOfEach));
    for (const RunRow* row : ranked) {
      const Counts counts = row->counts(scenario);
      table.rows.push_back({{scenario.name},
                            {leastSlackText(counts)},
                            {row->run.name, row},
                            {row->cell(scenario), nullptr, row->mark(scenario)},
                            {fmt::format("{}", counts.slack->time)},
                            {rolesText(counts.slack->roles)}});
    }
    // Such as those that an earlier version made. One of them may have come closer still.
    const auto unranked = std::ranges::count_if(
        results.runs, [&](const RunRow& row) { return row.counts(scenario).pass > 0 && !row.counts(scenario).slack; });
    if (unranked > 0)
      table.rows.push_back({{scenario.name}, {"not known"}, {counted(unranked, "other run")}, {}, {}, {}});
  }
  return table;
}

}  // namespace termos::campaign
