#include <doctest/doctest.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "dashboard/excerpt.h"
#include "engine/engine.h"
#include "support/files.h"
#include "support/scenario_text.h"
#include "traces/open_trace.h"

namespace termos {
namespace {

struct FailKeeper final : ResultSink {
  void raise(const Verdict& verdict) override { fails.push_back(verdict); }
  std::vector<Verdict> fails;
};

/// The sub-trace of the first fail, a line for each row. A star marks the witness's events.
std::string subTraceOf(const std::string& rules, std::string_view trace) {
  const testing::TemporaryFolder folder;
  const std::vector<Scenario> scenarios = loadScenarioText(rules);
  Symbols symbols;
  FailKeeper keeper;
  Engine engine(scenarios, symbols, {}, keeper);
  Past past(1 << 20, {});
  const auto source = openTrace(folder.write("trace", trace), symbols);
  for (Batch batch; source->next(batch); engine.handle(batch)) past.add(batch);
  engine.finish(false);
  const Verdict& fail = keeper.fails.at(0);
  const Excerpt excerpt = gatherExcerpts(std::array{&fail}, scenarios, past, symbols).front();
  std::string lines = excerpt.trouble;
  for (const Excerpt::Row& row : excerpt.rows) {
    const auto event = nlohmann::json::parse(row.event);
    lines += fmt::format("{} {} {}", formatSeconds(row.time), event.value("node", ""), event.value("kind", ""));
    for (const char* part : {"name", "key", "peer"}) lines += event.contains(part) ? " " + event.value(part, "") : "";
    lines += row.taken || row.culprit ? " *\n" : "\n";
  }
  return lines;
}

TEST_CASE("an update follows the change behind it, and comes before its instant's actions") {
  CHECK(subTraceOf("scenario s { roles a  a updates speed  a updates route[9]  a does go  assert false }",
                   R"({"t":1,"event":"node","node":1,"attrs":{"speed":3}}
{"t":2,"event":"node","node":1,"attrs":{"colour":"red"}}
{"t":3,"event":"action","node":1,"name":"go"}
{"t":3,"event":"put","node":1,"name":"route","key":9})") ==
        "1 1 node\n1 1 update speed *\n3 1 put route 9\n3 1 update route 9 *\n3 1 action go *\n");
}

TEST_CASE("the link behind an update shows though its other end has no role") {
  CHECK(subTraceOf("scenario s { roles a  a does go  a updates link[2]  assert false }",
                   R"({"t":1,"event":"action","node":1,"name":"go"}
{"t":2,"event":"link","node":3,"peer":1}
{"t":2,"event":"link","node":2,"peer":1})") == "1 1 action go *\n2 2 link link 1\n2 1 update link 2 *\n");
}

TEST_CASE("an update that a rule caused has its place, though no event has its time") {
  CHECK(subTraceOf("on n does go put n(busy = true)  scenario s { roles a  a updates busy  assert false }",
                   R"({"t":1,"event":"action","node":1,"name":"go"})") ==
        "1 1 action go\n1.000000001 1 update busy *\n");
}

}  // namespace
}  // namespace termos
