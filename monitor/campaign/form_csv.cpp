#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "campaign/forms.h"

namespace termos::campaign {
namespace {

/// Whether a spreadsheet would run the text as a formula, quoted or not. A negative number is harmless.
bool looksLikeFormula(const std::string& text) {
  double number = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, number).ptr == end && !text.ends_with("inf") && !text.ends_with("nan"))
    return false;
  return text.find_first_of("\t\r") == 0 || absl::StripLeadingAsciiWhitespace(text).find_first_of("=+-@") == 0;
}

void appendCsvRow(std::string& out, const Words& cells) {
  for (const std::string& cell : cells) {
    if (&cell != &cells.front()) out += ',';
    out.append(looksLikeFormula(cell) ? "\"'" : "\"").append(absl::StrReplaceAll(cell, {{"\"", "\"\""}})).append("\"");
  }
  out += "\r\n";
}

}  // namespace

std::string csvForm(const Results& results, const Viewpoint& from) {
  const Plan& plan = results.campaign.plan;
  const Words fixed = {"state", "scenario", "kind", "result", "pass", "fail", "pending", "error", "doubt", "reproduce"};
  Words header = {"run"};
  for (const std::string& name : plan.parameters) {
    header.push_back(name == "run" || std::ranges::count(fixed, name) > 0 ? "grid." + name : name);
  }
  header += fixed;
  // A grid parameter of one of these names had its column first, and keeps it.
  for (const std::string name : {"waived", "least_slack"}) {
    header.push_back(std::ranges::count(plan.parameters, name) > 0 ? "result." + name : name);
  }
  std::string out;
  appendCsvRow(out, header);
  for (const RunRow& row : results.runs) {
    for (const PlannedScenario& scenario : plan.scenarios) {
      const Mark mark = row.mark(scenario);
      const Counts counts = row.counts(scenario);
      Words cells = {row.run.name};
      for (const std::string& name : plan.parameters) cells.push_back(row.run.values.at(name));
      cells += {std::string(keyOf(row.result.state)), scenario.name, scenario.kind, std::string(keyOf(mark))};
      for (const std::uint64_t count : {counts.pass, counts.fail, counts.pending, counts.error}) {
        cells.push_back(mark == Mark::None ? "" : std::to_string(count));
      }
      cells.push_back(row.result.doubts.empty() ? "" : row.result.doubts.front());
      cells.push_back(mark == Mark::Fail ? reproduction(results, row, scenario, from) : "");
      cells.push_back(mark == Mark::None ? "" : std::to_string(counts.waived));
      cells.push_back(counts.slack ? fmt::format("{}", counts.slack->least) : "");
      appendCsvRow(out, cells);
    }
  }
  return out;
}

}  // namespace termos::campaign
