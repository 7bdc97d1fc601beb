#include "campaign/folder.h"
#include "campaign/forms.h"

namespace termos::campaign {
namespace {

std::string pathOrNull(bool exists, const fs::path& path) {
  return exists ? jsonString(path.lexically_normal().string()) : "null";
}

std::string runJson(const Results& results, const RunRow& row, const Viewpoint& from) {
  const Plan& plan = results.campaign.plan;
  JsonObject cells;
  for (const PlannedScenario& scenario : plan.scenarios) {
    JsonObject cell = row.mark(scenario) == Mark::None ? JsonObject() : countsJson(row.counts(scenario));
    cell.text("result", keyOf(row.mark(scenario)));
    if (row.mark(scenario) == Mark::Fail) cell.text("reproduce", reproduction(results, row, scenario, from));
    cells.json(scenario.name, cell.done());
  }
  JsonObject json;
  json.text("name", row.run.name)
      .json("parameters", valuesJson(row.run.values))
      .text("state", keyOf(row.result.state))
      .number("events", row.result.events)
      .json("scenarios", cells.done())
      .list("doubts", row.result.doubts, jsonString)
      .list("warnings", row.result.warnings, jsonString)
      .json("recording", pathOrNull(row.hasRecording, recordingOf(plan, row.run, from.folder)))
      .json("report", pathOrNull(row.hasReport, RunFiles(from.folder, row.run).report))
      .json("simulate", plan.isRecheck() ? "null" : jsonString(simulation(results, row, from)));
  return json.done();
}

}  // namespace

std::string jsonForm(const Results& results, const Viewpoint& from) {
  JsonObject states;
  for (std::size_t state = 0; state < kRunStateCount; ++state) {
    states.number(keyOf(static_cast<RunState>(state)), results.states[state]);
  }
  JsonObject scenarios;
  for (const ScenarioRow& row : results.scenarios) {
    JsonObject total = countsJson(row.counts);
    total.text("kind", row.scenario.kind)
        .number("runs_with_pass", row.passingRuns)
        .number("runs_with_fail", row.failingRuns)
        .number("runs_with_violation", row.violatingRuns)
        .list("blind_spots", row.blindSpots, jsonString);
    if (row.isPurpose()) total.flag("covered", !row.gap());
    scenarios.json(row.scenario.name, total.done());
  }
  JsonObject json;
  json.text("campaign", results.campaign.plan.name)
      .number("exit", static_cast<int>(results.status()))
      .json("states", states.done())
      .json("scenarios", scenarios.done())
      .list("doubts", results.doubts, jsonString)
      .list("warnings", results.warnings, jsonString)
      .list("runs", results.runs, [&](const RunRow& row) { return "\n" + runJson(results, row, from); });
  return json.done() + "\n";
}

}  // namespace termos::campaign
