#include "campaign/stored.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <array>

#include "campaign/folder.h"
#include "core/error.h"
#include "report/wording.h"

namespace termos::campaign {
namespace {

using simdjson::dom::element;

constexpr std::uint64_t kFormat = 1;
constexpr std::array<std::string_view, kRunStateCount> kStateKeys = {"clean",     "violation", "crashed",   "timed_out",
                                                                     "untrusted", "error",     "unfinished"};

std::string stringOf(element json) { return std::string(json.get_string().value()); }

Words wordsOf(element json) {
  Words words;
  for (const element item : simdjson::dom::array(json)) words.push_back(stringOf(item));
  return words;
}

Values valuesOf(element json) {
  Values values;
  for (const auto [key, value] : simdjson::dom::object(json)) values.emplace(key, stringOf(value));
  return values;
}

Counts countsOf(element row) {
  Counts counts{row["pass"],  row["fail"],           row["pending"],
                row["error"], row["reached_assert"], row["stopped"].error() == simdjson::SUCCESS};
  if (row["tolerated"].error() != simdjson::NO_SUCH_FIELD) counts.tolerated = row["tolerated"];
  if (row["waived"].error() != simdjson::NO_SUCH_FIELD) counts.waived = row["waived"];
  if (counts.tolerated > counts.fail || counts.waived > counts.fail - counts.tolerated) {
    throw simdjson::simdjson_error(simdjson::NUMBER_OUT_OF_RANGE);
  }
  if (element slack; row["timing"]["slack"].get(slack) == simdjson::SUCCESS) {
    counts.slack = LeastSlack{slack["least"], slack["start"], slack["t"], valuesOf(slack["roles"])};
  }
  return counts;
}

/// As the summary has it.
std::string slackJson(const LeastSlack& slack) {
  return JsonObject()
      .json("least", fmt::format("{}", slack.least))
      .json("start", fmt::format("{}", slack.start))
      .json("t", fmt::format("{}", slack.time))
      .json("roles", valuesJson(slack.roles))
      .done();
}

/// The keys that a result shares with a summary.
RunResult countsAndDoubts(element json) {
  RunResult result{.events = json["events"], .doubts = wordsOf(json["doubts"]), .warnings = wordsOf(json["warnings"])};
  for (const auto [name, row] : simdjson::dom::object(json["scenarios"])) {
    result.scenarios[std::string(name)] = countsOf(row);
  }
  if (json["blind_spots"].error() == simdjson::NO_SUCH_FIELD) return result;
  std::vector<BlindSpot>& spots = result.blindSpots.emplace();
  for (const element spot : simdjson::dom::array(json["blind_spots"])) {
    spots.push_back({stringOf(spot["scenario"]), stringOf(spot["name"]), stringOf(spot["text"])});
  }
  result.inSight = wordsOf(json["in_sight"]);
  return result;
}

Plan planOf(element json) {
  Plan plan{.name = stringOf(json["name"]),
            .command = wordsOf(json["command"]),
            .directory = stringOf(json["directory"]),
            .source = stringOf(json["source"]),
            .scenarioFiles = wordsOf(json["scenario_files"]),
            .settings = valuesOf(json["set"]),
            .only = wordsOf(json["only"]),
            .limits = valuesOf(json["limits"]),
            .sources = json["sources"],
            .strictEnd = json["strict_end"],
            .untilFirstEnd = json["until_first_end"],
            .requireCoverage = json["require_coverage"],
            .parameters = wordsOf(json["parameters"])};
  if (!json["timeout"].is_null()) plan.timeout = json["timeout"].get_double().value();
  if (json["skip"].error() != simdjson::NO_SUCH_FIELD) plan.skip = wordsOf(json["skip"]);
  if (json["range"].error() != simdjson::NO_SUCH_FIELD) plan.range = json["range"].get_double().value();
  if (json["map"].error() != simdjson::NO_SUCH_FIELD) {
    plan.maps = wordsOf(json["map"]);
    for (const auto [name, files] : simdjson::dom::object(json["map_files"])) {
      plan.mapFiles.emplace(name, wordsOf(files));
    }
  }
  for (const auto [name, kind] : simdjson::dom::object(json["scenarios"])) {
    plan.scenarios.push_back({std::string(name), stringOf(kind)});
  }
  for (const auto [name, values] : simdjson::dom::object(json["runs"])) {
    plan.runs.push_back({std::string(name), valuesOf(values)});
  }
  return plan;
}

bool isSound(const Plan& plan) {
  const auto hasFiles = [&](const std::string& map) {
    return plan.mapFiles.contains(map) && !plan.mapFiles.at(map).empty();
  };
  const auto isWhole = [&](const PlannedRun& run) {
    // A run's folder is emptied before the run, so it must lie in runs/.
    return isPlaceholderName(run.name.substr(0, 1)) && run.name.find('/') == std::string::npos &&
           std::ranges::all_of(plan.parameters, [&](const std::string& name) { return run.values.contains(name); }) &&
           std::ranges::all_of(mapsOf(plan, run), hasFiles);
  };
  return !plan.command.empty() && !plan.scenarios.empty() && !plan.runs.empty() &&
         std::ranges::all_of(plan.runs, isWhole);
}

}  // namespace

std::string_view keyOf(RunState state) { return kStateKeys[static_cast<std::size_t>(state)]; }

std::uint64_t RunResult::violations() const {
  std::uint64_t sum = 0;
  for (const auto& [name, counts] : scenarios) sum += counts.violations();
  return sum;
}

std::string valuesJson(const Values& values) {
  JsonObject json;
  for (const auto& [name, value] : values) json.text(name, value);
  return json.done();
}

JsonObject countsJson(const Counts& counts) {
  JsonObject json;
  json.number("pass", counts.pass)
      .number("fail", counts.fail)
      .number("pending", counts.pending)
      .number("error", counts.error)
      .number("reached_assert", counts.reachedAssert);
  if (counts.tolerated > 0) json.number("tolerated", counts.tolerated);
  if (counts.waived > 0) json.number("waived", counts.waived);
  if (counts.stopped) json.flag("stopped", true);
  if (counts.slack) json.json("timing", JsonObject().json("slack", slackJson(*counts.slack)).done());
  return json;
}

std::string planJson(const Plan& plan) {
  JsonObject scenarios;
  for (const PlannedScenario& scenario : plan.scenarios) scenarios.text(scenario.name, scenario.kind);
  JsonObject runs;
  for (const PlannedRun& run : plan.runs) runs.json(run.name, valuesJson(run.values));
  JsonObject json;
  json.number("format", kFormat)
      .text("name", plan.name)
      .list("command", plan.command, jsonString)
      .text("directory", plan.directory)
      .text("source", plan.source)
      .list("scenario_files", plan.scenarioFiles, jsonString)
      .json("scenarios", scenarios.done())
      .json("set", valuesJson(plan.settings))
      .list("only", plan.only, jsonString)
      .json("limits", valuesJson(plan.limits))
      .number("sources", plan.sources)
      .flag("strict_end", plan.strictEnd)
      .flag("until_first_end", plan.untilFirstEnd)
      .flag("require_coverage", plan.requireCoverage)
      .json("timeout", plan.timeout ? fmt::format("{}", *plan.timeout) : "null")
      .list("parameters", plan.parameters, jsonString)
      .json("runs", runs.done());
  if (!plan.skip.empty()) json.list("skip", plan.skip, jsonString);
  if (plan.range) json.json("range", fmt::format("{}", *plan.range));
  if (!plan.maps.empty()) {
    JsonObject files;
    for (const auto& [name, paths] : plan.mapFiles) files.list(name, paths, jsonString);
    json.list("map", plan.maps, jsonString).json("map_files", files.done());
  }
  return json.done() + "\n";
}

Plan readPlan(const fs::path& folder) {
  const std::string file = folder / kPlanFile;
  if (!isFile(file))
    throw Error(fmt::format("{}: this is no campaign's folder: it has no {}", folder.string(), kPlanFile));
  const auto damage = [&](std::string_view how) {
    return Error(
        fmt::format("{}: the file is damaged ({}); remove it, and the campaign's TOML file makes it again", file, how));
  };
  try {
    simdjson::dom::parser parser;
    const std::string text = readWhole(file);
    const element json = parser.parse(text);
    if (const std::uint64_t format = json["format"]; format != kFormat) {
      throw Error(fmt::format("{}: the folder has format {}, and this version of termos reads format {}", file, format,
                              kFormat));
    }
    Plan plan = planOf(json);
    if (!isSound(plan)) throw damage("its runs are not as termos writes them");
    return plan;
  } catch (const simdjson::simdjson_error& error) {
    throw damage(error.what());
  }
}

std::string resultJson(const RunResult& result) {
  JsonObject scenarios;
  for (const auto& [name, counts] : result.scenarios) scenarios.json(name, countsJson(counts).done());
  JsonObject json;
  json.text("state", keyOf(result.state))
      .text("task", result.task)
      .json("inputs", valuesJson(result.inputs))
      .number("events", result.events)
      .json("scenarios", scenarios.done())
      .list("doubts", result.doubts, jsonString)
      .list("warnings", result.warnings, jsonString);
  if (result.blindSpots)
    json.list("blind_spots", *result.blindSpots, blindSpotJson).list("in_sight", result.inSight, jsonString);
  return json.done() + "\n";
}

RunResult readResult(const fs::path& file) {
  if (!isFile(file)) return {};
  try {
    simdjson::dom::parser parser;
    const element json = parser.load(file);
    const auto* key = std::ranges::find(kStateKeys, stringOf(json["state"]));
    if (key == kStateKeys.end()) throw simdjson::simdjson_error(simdjson::INCORRECT_TYPE);
    RunResult result = countsAndDoubts(json);
    result.state = static_cast<RunState>(key - kStateKeys.begin());
    result.task = stringOf(json["task"]);
    result.inputs = valuesOf(json["inputs"]);
    return result;
  } catch (const simdjson::simdjson_error&) {
    return {.doubts = {"its result.json cannot be read"}};
  }
}

std::optional<RunResult> readSummary(const fs::path& file) {
  constexpr std::array kByStatus = {RunState::Clean, RunState::Violation, RunState::Error, RunState::Untrusted};
  try {
    simdjson::dom::parser parser;
    const element json = parser.load(file);
    RunResult result = countsAndDoubts(json);
    result.state = kByStatus.at(json["exit"].get_uint64().value());
    if (result.state == RunState::Error) {
      result.doubts.insert(result.doubts.begin(), stringOf(json["error"]));
    } else if (std::ranges::count(wordsOf(json["doubt_kinds"]), kCommandFailedKind) > 0) {
      result.state = RunState::Crashed;
    }
    return result;
  } catch (const simdjson::simdjson_error&) {
    return std::nullopt;
  }
}

}  // namespace termos::campaign
