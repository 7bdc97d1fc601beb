#include "campaign/forms.h"
#include "report/junit_xml.h"

namespace termos::campaign {
namespace {

void addRunSuite(pugi::xml_node suite, const Results& results, const RunRow& row, const Viewpoint& from) {
  const std::string name = results.campaign.plan.name + "." + row.run.name;
  for (const PlannedScenario& scenario : results.campaign.plan.scenarios) {
    pugi::xml_node test = junit::addCase(suite, name, scenario.name);
    const Mark mark = row.mark(scenario);
    if (mark == Mark::Fail) {
      junit::addResult(test, "failure", counted(row.counts(scenario).violations(), "violation"),
                       junit::linesOf({reproduction(results, row, scenario, from)}));
    } else if (mark == Mark::Error) {
      junit::addResult(test, "error", "the scenario could not be checked throughout",
                       junit::linesOf(row.result.doubts));
    } else if (mark != Mark::Pass && mark != Mark::Unseen && mark != Mark::Covered && mark != Mark::Waived) {
      junit::addResult(test, "skipped", keyOf(mark));
    }
    if (const std::uint64_t waived = row.counts(scenario).waived; waived > 0) {
      test.append_child("system-out").text() = junit::linesOf({counted(waived, "fail") + " waived"}).c_str();
    }
  }
  const pugi::xml_node whole = junit::addCase(suite, name, "the whole run was checked");
  if (row.result.state == RunState::Unfinished || !row.result.doubts.empty()) {
    junit::addResult(whole, "error", describe(row.result), junit::linesOf(row.result.doubts));
    junit::set(whole.child("error"), "type", keyOf(row.result.state));
  }
  junit::addCounts(suite, name);
}

void addCoverageSuite(pugi::xml_node suite, const Results& results) {
  const Plan& plan = results.campaign.plan;
  const std::string name = plan.name + ".coverage";
  for (const ScenarioRow& row : results.scenarios) {
    const Words lacks = row.lacks();
    if (row.scenario.kind == "negative" && lacks.empty()) continue;
    const pugi::xml_node test = junit::addCase(suite, name, row.scenario.name);
    if (!lacks.empty())
      junit::addResult(test, plan.requireCoverage ? "error" : "skipped", lacks.front(), junit::linesOf(lacks));
  }
  junit::addCounts(suite, name);
}

}  // namespace

std::string junitForm(const Results& results, const Viewpoint& from) {
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  for (const RunRow& row : results.runs) addRunSuite(suites.append_child("testsuite"), results, row, from);
  addCoverageSuite(suites.append_child("testsuite"), results);
  junit::addCounts(suites, results.campaign.plan.name);
  return junit::textOf(document);
}

}  // namespace termos::campaign
