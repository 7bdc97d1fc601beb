#include "report/junit.h"

#include <fmt/core.h>

#include "io/text.h"
#include "report/alert.h"
#include "report/junit_xml.h"
#include "report/shares.h"
#include "report/waivers.h"
#include "report/wording.h"

namespace termos {
namespace {

using namespace junit;

/// Only the remarks tell of a scenario that was not judged at all.
std::optional<remark::CoverageGap> gapAmong(const Remarks& remarks, const Scenario& scenario) {
  for (const std::vector<Remark>* list : {&remarks.doubts, &remarks.warnings}) {
    for (const Remark& remark : *list) {
      const auto* about = std::get_if<ScenarioRemark>(&remark);
      const auto* gap = about != nullptr ? std::get_if<remark::CoverageGap>(&about->finding) : nullptr;
      if (gap != nullptr && gap->needsReceives && about->scenario == scenario.name) return *gap;
    }
  }
  return std::nullopt;
}

void addScenario(pugi::xml_node suite, const Scenario& scenario, const Tally& tally, const std::string& alerts,
                 const Remarks& remarks) {
  pugi::xml_node test = addCase(suite, fmt::format("termos.{}", spelling(scenario.kind)), scenario.name);
  if (scenario.file) set(test, "file", scenario.file->path);
  set(test, "line", std::to_string(scenario.span.line));
  const std::uint64_t violations = violationsOf(scenario, tally);
  const std::uint64_t errors = tally.outcomes[indexOf(Outcome::Error)];
  if (violations > 0 && scenario.tolerance) {
    const ShareReport shares(scenario, tally);
    addResult(test, "failure", shares.headline,
              linesOf(shares.lines()) + "The first fails, tolerated or not:\n" + alerts);
  } else if (violations > 0) {
    addResult(test, "failure", counted(violations, "violation"), alerts);
  } else if (errors > 0 || tally.stopped) {
    addResult(test, "error", worded(tally.stopped ? Finding(*tally.stopped) : remark::RunsInError{errors}).text,
              alerts);
  } else if (const std::optional<remark::CoverageGap> unjudged = gapAmong(remarks, scenario)) {
    addResult(test, "skipped", worded(*unjudged).text);
  } else if (const std::optional<remark::CoverageGap> gap = coverageGap(scenario, tally)) {
    addResult(test, "skipped", worded(*gap).text);
  }
  if (tally.waived > 0) test.append_child("system-out").text() = linesOf(waiverLines(scenario, tally)).c_str();
}

void addRun(pugi::xml_node suite, const Summary& summary) {
  std::vector<std::string> reasons = textsOf(summary.doubts);
  if (summary.error) reasons.insert(reasons.begin(), *summary.error);
  const pugi::xml_node test = addCase(suite, "termos", "the whole input was checked");
  if (!reasons.empty()) addResult(test, "error", reasons.front(), linesOf(reasons));
}

}  // namespace

JunitReport::JunitReport(std::span<const Scenario> scenarios, const Symbols& symbols)
    : scenarios_(scenarios), symbols_(symbols), alerts_(scenarios.size()) {}

void JunitReport::raise(const Verdict& verdict) {
  constexpr std::size_t kKept = 10;
  if (verdict.waived) return;
  Alerts& alerts = alerts_[verdict.scenario];
  if (++(verdict.outcome == Outcome::Fail ? alerts.fails : alerts.errors) > kKept) return;
  const Alert alert = explain(verdict, scenarios_[verdict.scenario], symbols_);
  alerts.text += fmt::format("{}: {}\n", spelling(verdict.outcome), alert.title);
  for (const std::string& line : alert.details) alerts.text.append("  ").append(line).append("\n");
}

std::string JunitReport::xml(const Summary& summary) const {
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  pugi::xml_node suite = suites.append_child("testsuite");
  for (std::size_t i = 0; i < scenarios_.size(); ++i) {
    addScenario(suite, scenarios_[i], summary.tallies[i], alerts_[i].text, summary);
  }
  addRun(suite, summary);
  addCounts(suites, "termos");
  addCounts(suite, "termos");
  set(suite, "skipped", std::to_string(suite.select_nodes("testcase/skipped").size()));
  suite.append_child("system-out").text() = (linesOf(summaryTable(summary)) + linesOf(shareLines(summary))).c_str();
  if (!summary.warnings.empty()) suite.append_child("system-err").text() = linesOf(textsOf(summary.warnings)).c_str();
  return textOf(document);
}

}  // namespace termos
