#include <doctest/doctest.h>
#include <fmt/format.h>

#include <numeric>

#include "report/alert.h"
#include "report/incidents.h"
#include "report/junit.h"
#include "report/shares.h"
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

Witness::Path pathThrough(const std::vector<int>& nodes) {
  Witness::Path path;
  for (const int node : nodes) path.nodes.emplace_back(Value::integer(node));
  return path;
}

/// The path's first node fails after a run of 20 s.
Verdict loopFailure(int seconds, const std::vector<int>& nodes, int destination) {
  Verdict verdict = failure(seconds, {static_cast<std::uint32_t>(nodes.front())}, destination);
  verdict.start = verdict.time - 20 * kSecond;
  verdict.witness->paths.push_back(pathThrough(nodes));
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

TEST_CASE("all who lead into one cycle are one incident and other loops stay apart") {
  Incidents incidents;
  const auto numberOf = [&](int seconds, const std::vector<int>& nodes, int destination) {
    incidents.closeUpTo(seconds * kSecond);
    return incidents.add(loopFailure(seconds, nodes, destination)).number;
  };
  CHECK(numberOf(20, {1, 6, 3, 1}, 9) == 1);
  CHECK(numberOf(20, {6, 3, 1, 6}, 9) == 1);
  CHECK(numberOf(20, {1, 6, 3, 1}, 8) == 2);
  CHECK(numberOf(20, {1, 3, 6, 1}, 9) == 3);
  CHECK(numberOf(21, {1, 2, 1}, 9) == 4);
  CHECK(numberOf(21, {7, 6, 3}, 9) == 5);
  CHECK(numberOf(39, {5, 4, 3, 1, 6, 3}, 9) == 1);
  CHECK(numberOf(65, {1, 6, 3, 1}, 9) == 6);
}

TEST_CASE("a long path keeps its two ends") {
  std::vector<int> nodes(100);
  std::iota(nodes.begin(), nodes.end(), 0);
  CHECK(describePath(pathThrough(nodes)) ==
        "0 → 1 → 2 → 3 → 4 → 5 → 6 → 7 → (84 more) → 92 → 93 → 94 → 95 → 96 → 97 → 98 → 99");
  CHECK(describePath(pathThrough({4})) == "nowhere from 4");
}

TEST_CASE("a share is compared with the shortest decimal and not with its double") {
  const auto exceeds = [](double share, std::uint64_t fail, std::uint64_t all) {
    return ToleratedShare(share).isExceededBy({.pass = all - fail, .fail = fail});
  };
  // In doubles, 0.29 * 100 is below 29, and 0.3 itself is below 3 in 10.
  for (std::uint64_t percent = 0; percent < 100; ++percent) {
    const double share = static_cast<double>(percent) / 100;
    for (const std::uint64_t scale : {1ULL, 7ULL, 100'000'000'000'000'000ULL}) {
      CHECK_FALSE(exceeds(share, percent * scale, 100 * scale));
      CHECK(exceeds(share, percent * scale + 1, 100 * scale));
    }
  }
  CHECK(exceeds(1.0 / 3, 1, 3));
  CHECK_FALSE(exceeds(1e-9, 1, 1'000'000'000));
  CHECK(exceeds(1e-9, 1, 999'999'999));
  CHECK(exceeds(5e-324, 1, UINT64_MAX));
  CHECK(exceeds(-0.0, 1, 10));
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
