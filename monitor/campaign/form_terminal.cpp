#include <fmt/format.h>

#include "campaign/forms.h"
#include "campaign/tables.h"
#include "io/text.h"

namespace termos::campaign {
namespace {

constexpr std::size_t kMostRows = 40;
constexpr std::size_t kMostCommands = 10;
constexpr std::size_t kMostRunsBySlack = 3;
/// More values than this make too wide a table to show unasked.
constexpr std::size_t kMostValuesUnasked = 6;

std::string tableText(const std::vector<Words>& rows) {
  std::string text;
  for (const std::string& line : aligned(rows, rows.front().size())) {
    text.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
  }
  return text;
}

std::string titledTable(const std::string& title, const ResultTable& table, std::size_t mostRows = SIZE_MAX) {
  if (table.rows.empty()) return {};
  std::vector<Words> rows(1);
  for (const std::string& heading : table.headings) rows.back().push_back(printable(heading));
  for (const std::vector<TableCell>& cells : std::span(table.rows).first(std::min(mostRows, table.rows.size()))) {
    rows.emplace_back();
    for (const TableCell& cell : cells) rows.back().push_back(printable(cell.text));
  }
  const std::size_t left = table.rows.size() + 1 - rows.size();
  return (title.empty() ? "" : printable(title) + ":\n") + tableText(rows) +
         (left > 0 ? fmt::format("and {} more, in {}\n\n", withCommas(left), kPageFile) : "\n");
}

std::string comparisonText(const Results& results, const Comparison& comparison, bool asked) {
  const ResultTable differences = differencesByRun(results, comparison);
  return titledTable("By " + comparison.parameter, statesByValue(comparison)) +
         titledTable("", totalsByValue(comparison, !asked)) +
         (differences.rows.empty() ? "No result differs between runs that are otherwise alike.\n\n"
                                   : titledTable("", differences, kMostRows));
}

std::string comparisonsText(const Results& results, const Words& asked) {
  std::string text;
  for (const std::string& parameter : asked) text += comparisonText(results, compare(results, parameter), true);
  const Words varied = comparableParameters(results.campaign.plan);
  if (!asked.empty() || varied.empty()) return text;
  if (varied.size() == 1) {
    const Comparison only = compare(results, varied.front());
    if (only.groups.size() <= kMostValuesUnasked) return comparisonText(results, only, false);
  }
  return printable(fmt::format("To compare the values of a parameter, add --by {}.", fmt::join(varied, " or --by "))) +
         "\n\n";
}

/// Whether the scenarios' names are too long to head the columns.
bool needsNumbers(const Results& results) {
  std::size_t width = 0;
  for (const ScenarioRow& row : results.scenarios) width += displayWidth(row.scenario.name) + 2;
  return width > 70;
}

std::string runTable(const Results& results, bool numbered) {
  std::vector<Words> rows = {{"run", "state"}};
  for (std::size_t i = 0; i < results.scenarios.size(); ++i) {
    rows.front().push_back(numbered ? std::to_string(i + 1) : printable(results.scenarios[i].scenario.name));
  }
  for (const RunRow& row : results.runs) {
    const bool telling = row.result.state != RunState::Clean && row.result.state != RunState::Unfinished;
    if (rows.size() > kMostRows || (results.runs.size() > kMostRows && !telling)) continue;
    Words& cells = rows.emplace_back(Words{printable(row.run.name), std::string(wordFor(row.result.state))});
    for (const ScenarioRow& column : results.scenarios) cells.push_back(row.cell(column.scenario));
  }
  if (rows.size() == 1) return {};
  const std::size_t left = results.runs.size() + 1 - rows.size();
  return tableText(rows) + (left > 0 ? fmt::format("and {}\n\n", counted(left, "more run")) : "\n");
}

std::string scenarioTable(const Results& results, bool numbered) {
  std::vector<Words> rows = {{"scenario", "kind", "over the campaign"}};
  for (const ScenarioRow& row : results.scenarios) {
    const std::string number = numbered ? fmt::format("{:>2} ", rows.size()) : "";
    rows.push_back(
        {number + printable(row.scenario.name), printable(row.scenario.kind), row.finding(results.runs.size())});
  }
  return tableText(rows) + "\n";
}

std::string reproductions(const Results& results, const ScenarioRow& total, const Viewpoint& from) {
  if (total.violatingRuns == 0) return {};
  std::string text = fmt::format("To reproduce the violations of {}:\n", printable(total.scenario.name));
  std::size_t shown = 0;
  for (const RunRow& row : results.runs) {
    if (row.mark(total.scenario) == Mark::Fail && shown++ < kMostCommands) {
      text += fmt::format("  {}\n", reproduction(results, row, total.scenario, from));
    }
  }
  if (shown > kMostCommands)
    text += fmt::format("  and {} more, in {}\n", withCommas(shown - kMostCommands), kPageFile);
  return text + "\n";
}

}  // namespace

std::string terminalForm(const Results& results, const Viewpoint& from, const Words& compared) {
  const bool numbered = needsNumbers(results);
  std::string text = runTable(results, numbered) + scenarioTable(results, numbered) +
                     comparisonsText(results, compared) +
                     titledTable("Closest to a deadline", closestRuns(results, kMostRunsBySlack), kMostRows);
  for (const ScenarioRow& total : results.scenarios) text += reproductions(results, total, from);
  return text;
}

}  // namespace termos::campaign
