#include "campaign/comparison.h"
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

JsonObject statesJson(const StateCounts& states) {
  JsonObject json;
  for (std::size_t state = 0; state < kRunStateCount; ++state) {
    json.number(keyOf(static_cast<RunState>(state)), states[state]);
  }
  return json;
}

JsonObject totalJson(const ScenarioRow& row) {
  JsonObject total = countsJson(row.counts);
  total.text("kind", row.scenario.kind)
      .number("runs_with_pass", row.passingRuns)
      .number("runs_with_fail", row.failingRuns)
      .number("runs_with_violation", row.violatingRuns);
  if (row.isPurpose()) total.flag("covered", !row.gap());
  return total;
}

std::string groupJson(const ValueGroup& group) {
  JsonObject scenarios;
  for (const ValueTotal& own : group.scenarios) {
    scenarios.json(own.total.scenario.name, totalJson(own.total)
                                                .number("mended", own.mended)
                                                .number("newly_violated", own.newlyViolated)
                                                .number("left_pending", own.leftPending)
                                                .done());
  }
  return JsonObject()
      .text("value", group.value)
      .number("runs", group.runs)
      .json("states", statesJson(group.states).done())
      .json("scenarios", scenarios.done())
      .done();
}

std::string comparisonJson(const Plan& plan, const Comparison& comparison) {
  const auto differenceJson = [&](const Difference& difference) {
    const PlannedScenario& scenario = plan.scenarios[difference.scenario];
    JsonObject sides;
    for (const RunRow* row : difference.runs) {
      if (row == nullptr) continue;
      JsonObject side;
      side.text("run", row->run.name)
          .text("result", keyOf(row->mark(scenario)))
          .number("violations", row->counts(scenario).violations());
      sides.json(row->run.values.at(comparison.parameter), side.done());
    }
    return JsonObject()
        .text("scenario", scenario.name)
        .json("parameters", valuesJson(difference.others))
        .json("values", sides.done())
        .done();
  };
  return JsonObject()
      .list("values", comparison.groups, groupJson)
      .list("differences", comparison.differences, differenceJson)
      .done();
}

}  // namespace

std::string jsonForm(const Results& results, const Viewpoint& from) {
  JsonObject scenarios;
  for (const ScenarioRow& row : results.scenarios) {
    JsonObject total = totalJson(row);
    total.list("blind_spots", row.blindSpots, jsonString)
        .list("runs_by_slack", rankedBySlack(results, row.scenario),
              [](const RunRow* ranked) { return jsonString(ranked->run.name); });
    scenarios.json(row.scenario.name, total.done());
  }
  JsonObject comparisons;
  for (const std::string& parameter : comparableParameters(results.campaign.plan)) {
    comparisons.json(parameter, comparisonJson(results.campaign.plan, compare(results, parameter)));
  }
  JsonObject json;
  json.text("campaign", results.campaign.plan.name)
      .number("exit", static_cast<int>(results.status()))
      .json("states", statesJson(results.states).done())
      .json("scenarios", scenarios.done())
      .json("by", comparisons.done())
      .list("doubts", results.doubts, jsonString)
      .list("warnings", results.warnings, jsonString)
      .list("runs", results.runs, [&](const RunRow& row) { return "\n" + runJson(results, row, from); });
  return json.done() + "\n";
}

}  // namespace termos::campaign
