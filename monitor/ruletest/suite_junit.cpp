#include "report/junit_xml.h"
#include "ruletest/suite.h"

namespace termos::ruletest {

std::string junitOf(const std::vector<TestOutcome>& outcomes, const std::vector<std::string>& doubts) {
  pugi::xml_document document;
  pugi::xml_node all = document.append_child("testsuites");
  for (auto outcome = outcomes.begin(); outcome != outcomes.end();) {
    const std::string& file = outcome->file;
    const pugi::xml_node suite = all.append_child("testsuite");
    for (; outcome != outcomes.end() && outcome->file == file; ++outcome) {
      const pugi::xml_node test = junit::addCase(suite, file, outcome->title.empty() ? "(the file)" : outcome->title);
      junit::set(test, "file", file);
      if (outcome->line > 0) junit::set(test, "line", std::to_string(outcome->line));
      if (outcome->kind != TestOutcome::Kind::Failed && outcome->kind != TestOutcome::Kind::Broken) continue;
      junit::addResult(test, outcome->kind == TestOutcome::Kind::Failed ? "failure" : "error", outcome->details.front(),
                       junit::linesOf(outcome->details));
    }
    junit::addCounts(suite, file);
  }
  if (!doubts.empty()) {
    const pugi::xml_node suite = all.append_child("testsuite");
    junit::addResult(junit::addCase(suite, "termos test", "doubts"), "error", doubts.front(), junit::linesOf(doubts));
    junit::addCounts(suite, "termos test");
  }
  junit::addCounts(all, "termos test");
  return junit::textOf(document);
}

}  // namespace termos::ruletest
