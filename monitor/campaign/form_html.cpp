#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "campaign/folder.h"
#include "campaign/forms.h"
#include "campaign/tables.h"
#include "draw/svg.h"

namespace termos::campaign {
namespace {

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }
body { margin: 1.5rem 2rem }
h2 { margin-top: 2rem; font-size: 1.15rem }
table { border-collapse: collapse; margin-bottom: 1rem }
th, td { padding: .3rem .65rem; border-bottom: 1px solid #8884; text-align: left; white-space: pre }
thead th { position: sticky; top: 0; background: Canvas }
td:has(code) { white-space: normal }
code { user-select: all; overflow-wrap: anywhere }
.conclusion { padding: .6rem .9rem; font-weight: 600 }
.good { background: #2a95 }
.bad { background: #e435 }
.doubtful { background: #eb25 }
.waived { background: #58d4 }
.idle { color: GrayText }
</style>
)";

std::string_view toneOf(Mark mark) {
  if (mark == Mark::Fail) return "bad";
  if (mark == Mark::Waived) return "waived";
  if (mark == Mark::Error || mark == Mark::Unsure) return "doubtful";
  return mark == Mark::Pass || mark == Mark::Unseen || mark == Mark::Covered ? "good" : "idle";
}

std::string_view toneOf(bool good, bool bad) { return good ? "good" : bad ? "bad" : "doubtful"; }

std::string tableCell(std::string_view text, std::string_view tone = {}) {
  return fmt::format("<td{}>{}</td>", tone.empty() ? "" : fmt::format(R"( class="{}")", tone), escapeMarkup(text));
}

std::string linkTo(const fs::path& file, std::string_view text) {
  std::string address;
  for (const char c : file.string()) {
    const bool plain = absl::ascii_isalnum(c) || std::string_view("/.,=-_").find(c) != std::string_view::npos;
    address += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return fmt::format(R"(<a href="{}">{}</a>)", address, escapeMarkup(text));
}

std::string runLink(const RunRow& row, const Viewpoint& from) {
  return row.hasReport ? linkTo(RunFiles(from.folder, row.run).report, row.run.name) : escapeMarkup(row.run.name);
}

std::string tableSection(std::string_view title, const Words& headings, const std::string& rows) {
  if (rows.empty()) return {};
  std::string head;
  for (const std::string& heading : headings) head += fmt::format(R"(<th scope="col">{}</th>)", escapeMarkup(heading));
  return (title.empty() ? "" : fmt::format("<h2>{}</h2>\n", escapeMarkup(title))) +
         fmt::format("<table>\n<thead><tr>{}</tr></thead>\n{}</table>\n", head, rows);
}

std::string tableSection(std::string_view title, const ResultTable& table, const Viewpoint& from) {
  std::string rows;
  for (const std::vector<TableCell>& cells : table.rows) {
    rows += "<tr>";
    for (const auto& [text, row, mark] : cells) {
      const bool linked = row != nullptr && row->hasReport;
      rows += fmt::format("<td{}>{}</td>", mark ? fmt::format(R"( class="{}")", toneOf(*mark)) : "",
                          linked ? linkTo(RunFiles(from.folder, row->run).report, text) : escapeMarkup(text));
    }
    rows += "</tr>\n";
  }
  return tableSection(title, table.headings, rows);
}

std::string comparisonSections(const Results& results, const Viewpoint& from) {
  std::string sections;
  for (const std::string& parameter : comparableParameters(results.campaign.plan)) {
    const Comparison comparison = compare(results, parameter);
    sections += tableSection("By " + parameter, statesByValue(comparison), from) +
                tableSection("", totalsByValue(comparison, false), from) +
                tableSection("", differencesByRun(results, comparison), from);
    if (comparison.differences.empty()) sections += "<p>No result differs between runs that are otherwise alike.</p>\n";
  }
  return sections;
}

std::string listSection(std::string_view title, const Words& items) {
  std::string list;
  for (const std::string& item : items) list += fmt::format("<li>{}</li>\n", escapeMarkup(item));
  return items.empty() ? "" : fmt::format("<h2>{}</h2>\n<ul>\n{}</ul>\n", title, list);
}

std::string scenarioSection(const Results& results) {
  std::string rows;
  for (const ScenarioRow& row : results.scenarios) {
    const std::string_view tone = row.violatingRuns > 0                          ? "bad"
                                  : !row.lacks().empty() || row.counts.error > 0 ? "doubtful"
                                                                                 : "";
    rows += fmt::format("<tr>{}{}{}</tr>\n", tableCell(row.scenario.name), tableCell(row.scenario.kind),
                        tableCell(row.finding(results.runs.size()), tone));
  }
  return tableSection("Scenarios and coverage", {"scenario", "kind", "over the campaign"}, rows);
}

std::string runSection(const Results& results, const Viewpoint& from) {
  const Plan& plan = results.campaign.plan;
  // The links come first, since a pack's scenarios make the table wider than any screen.
  Words headings = {"report", "output"};
  headings += plan.parameters;
  headings.emplace_back("state");
  for (const PlannedScenario& scenario : plan.scenarios) headings.push_back(scenario.name);
  std::string rows;
  for (const RunRow& row : results.runs) {
    const RunState state = row.result.state;
    rows += fmt::format("<tr><td>{}</td><td>{}</td>", runLink(row, from),
                        row.hasLog ? linkTo(RunFiles(from.folder, row.run).log, "log") : "");
    for (const std::string& name : plan.parameters) rows += tableCell(row.run.values.at(name));
    rows += tableCell(wordFor(state), toneOf(state == RunState::Clean, state == RunState::Violation));
    for (const PlannedScenario& scenario : plan.scenarios)
      rows += tableCell(row.cell(scenario), toneOf(row.mark(scenario)));
    rows += "</tr>\n";
  }
  return tableSection("Runs", headings, rows);
}

std::string violationSection(const Results& results, const Viewpoint& from) {
  std::string rows;
  for (const PlannedScenario& scenario : results.campaign.plan.scenarios) {
    for (const RunRow& row : results.runs) {
      if (row.mark(scenario) != Mark::Fail) continue;
      rows += fmt::format("<tr>{}<td>{}</td><td><code>{}</code></td></tr>\n", tableCell(scenario.name),
                          runLink(row, from), escapeMarkup(reproduction(results, row, scenario, from)));
    }
  }
  return tableSection("Violations", {"scenario", "report", "to reproduce, in this page's folder"}, rows);
}

}  // namespace

std::string htmlForm(const Results& results, const Viewpoint& from) {
  constexpr std::size_t kRunsOfEachScenario = 10;
  const ExitStatus status = results.status();
  return fmt::format("{0}<title>{1} · termos</title>\n<h1>{1}</h1>\n<p class=\"conclusion {2}\">{3}</p>\n", kHead,
                     escapeMarkup(results.campaign.plan.name),
                     toneOf(status == ExitStatus::Clean, status == ExitStatus::Violation),
                     escapeMarkup(results.conclusion())) +
         scenarioSection(results) + comparisonSections(results, from) +
         tableSection("Closest to a deadline", closestRuns(results, kRunsOfEachScenario), from) +
         runSection(results, from) + violationSection(results, from) + listSection("Doubts", results.doubts) +
         listSection("Warnings of every run", results.warnings) + "</html>\n";
}

}  // namespace termos::campaign
