#include <doctest/doctest.h>
#include <fmt/format.h>

#include "report/incidents.h"
#include "report/junit.h"
#include "report/unseen_names.h"
#include "report/wording.h"
#include "support/files.h"
#include "support/scenario_text.h"

namespace termos::testing {
namespace {

Verdict failure(int seconds, std::initializer_list<std::uint32_t> nodes, std::optional<int> value = {}) {
  Verdict verdict{
      .outcome = Outcome::Fail, .reason = Reason::Deadline, .time = seconds * kSecond, .witness = Witness()};
  for (const std::uint32_t node : nodes) verdict.roles.push_back(NodeId{node});
  if (value) verdict.witness->values.push_back({"n", OwnedValue(Value::integer(*value))});
  return verdict;
}

std::string warningsFor(std::string text, const ShownNames& shown) {
  const std::vector<std::vector<Finding>> misfits = findMisfits(loadScenarioText(std::move(text)), shown);
  std::string lines;
  for (const Finding& misfit : misfits.at(0)) lines += (lines.empty() ? "" : "\n") + worded(misfit).text;
  return lines;
}

TEST_CASE("repeats and mirror images are one incident until it goes quiet") {
  Incidents incidents;
  CHECK(incidents.add(failure(0, {1, 2})).number == 1);
  CHECK(incidents.add(failure(0, {2, 1})).number == 1);
  CHECK(incidents.add(failure(0, {1, 3})).number == 2);
  CHECK(incidents.closeUpTo(5 * kSecond).empty());
  CHECK(incidents.add(failure(5, {1, 2})).repeats == 2);
  const std::vector<Incident> closed = incidents.closeUpTo(11 * kSecond);
  REQUIRE(closed.size() == 1);
  CHECK(closed[0].last == 5 * kSecond);
  CHECK(incidents.add(failure(11, {1, 2})).number == 3);
}

TEST_CASE("equal values join incidents only through a common node and another reason never does") {
  Incidents incidents;
  CHECK(incidents.add(failure(0, {1, 2}, 7)).number == 1);
  CHECK(incidents.add(failure(0, {2, 3}, 7)).number == 1);
  CHECK(incidents.add(failure(0, {4, 5}, 7)).number == 2);
  CHECK(incidents.add(failure(0, {3, 6}, 8)).number == 3);
  Verdict other = failure(0, {1, 2}, 7);
  other.reason = Reason::Change;
  CHECK(incidents.add(other).number == 4);
}

TEST_CASE("names are sought wherever a scenario can use them") {
  ShownNames shown;
  shown.messages["ping"] = {{EventKind::Send, {{"seq", kNumberKind}}}};
  shown.attributes = {{"speed", kNumberKind}};
  shown.linkLabels = {"radio"};
  CHECK(warningsFor(R"(scenario s { roles a, b
    config C { a -- b : raido  a(sped = 1) }
    m = a -> b : ping where m.sqe > 0
    without a does halt { await forall n in neighbours(a) : n.colour = 1 }
    assert distance(a, b) < m.seq })",
                    shown) == R"(the input never showed `ping` as a receive, only as a send
the input never showed an attribute `colour`; it showed `speed`
the input never showed an attribute `sped`; did you mean `speed`?
the input never showed a field `sqe` of `ping`; did you mean `seq`?
the input never showed a link label `raido`; did you mean `radio`?
the input never showed a position)");
}

TEST_CASE("links come from positions or from events and the wrong source is pointed out") {
  const std::string scenario = "scenario s { roles a, b  config C { a -- b }  assert false }";
  ShownNames positions;
  positions.positions = true;
  ShownNames links;
  links.linkLabels = {"link"};
  CHECK(warningsFor(scenario, links).empty());
  CHECK(warningsFor("link radio <= 9 " + scenario, positions).empty());
  CHECK_CONTAINS(warningsFor(scenario, positions), "declare a range");
  CHECK_CONTAINS(warningsFor("link radio <= 9 " + scenario, links), "give no links where ranges are declared");
}

TEST_CASE("JUnit tells failed and erring and untested scenarios apart") {
  const std::vector<Scenario> scenarios = loadScenarioText(R"(
    scenario bad { roles a  a does x  assert false }
    scenario broken { roles a  a does x  assert false }
    scenario idle { roles a  a does x  assert true }
    scenario good { roles a  a does x  assert false })");
  Summary summary{{}, scenarios, std::vector<Tally>(4)};
  summary.tallies[0].outcomes[indexOf(Outcome::Fail)] = 2;
  summary.tallies[1].outcomes[indexOf(Outcome::Error)] = 1;
  const Symbols symbols;
  const std::string xml = JunitReport(scenarios, symbols).xml(summary);
  CHECK_CONTAINS(xml, R"(<testsuite name="termos" tests="5" failures="1" errors="1" skipped="1">)");
  CHECK_CONTAINS(xml, R"(<failure message="2 violations")");
  CHECK_CONTAINS(xml, R"(<skipped message="not covered: it never started a run")");
}

}  // namespace
}  // namespace termos::testing
