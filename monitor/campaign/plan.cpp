#include "campaign/plan.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>

#include "campaign/inputs.h"
#include "campaign/stored.h"

namespace termos::campaign {
namespace {

/// "speed=30,seed=5". Where that would be no portable file name, what is left of it and a checksum.
std::string runName(const std::vector<Axis>& axes, const Values& values) {
  constexpr std::size_t kLongest = 100;
  const auto isOdd = [](char c) { return !absl::ascii_isalnum(c) && c != '.' && c != '-' && c != '_'; };
  Words parts;
  JsonObject exact;
  bool altered = false;
  for (const Axis& axis : axes) {
    std::string value = values.at(axis.name);
    exact.text(axis.name, value);
    altered = altered || std::ranges::any_of(value, isOdd);
    std::ranges::replace_if(value, isOdd, '_');
    parts.push_back(axis.name + "=" + value);
  }
  const std::string name = fmt::to_string(fmt::join(parts, ","));
  return altered || name.size() > kLongest ? name.substr(0, kLongest) + "," + checksum(exact.done()) : name;
}

}  // namespace

std::vector<PlannedRun> combinations(const std::vector<Axis>& axes) {
  std::vector<PlannedRun> runs(1);
  for (const Axis& axis : axes) {
    std::vector<PlannedRun> wider;
    for (const PlannedRun& run : runs) {
      for (const std::string& value : axis.values) wider.emplace_back(run).values[axis.name] = value;
    }
    runs = std::move(wider);
  }
  for (PlannedRun& run : runs) run.name = runName(axes, run.values);
  return runs;
}

std::string taskOf(const Plan& plan, const PlannedRun& run) {
  // Stored results are compared with this, so what goes into it is part of the folder's format.
  JsonObject task;
  task.list("command", plan.command, jsonString)
      .list("scenarios", plan.scenarioFiles, jsonString)
      .list("set", settingsOf(plan, run), jsonString)
      .list("only", plan.only, jsonString)
      .json("limits", valuesJson(plan.limits))
      .number("sources", plan.sources)
      .flag("strict_end", plan.strictEnd)
      .flag("until_first_end", plan.untilFirstEnd);
  if (!plan.skip.empty()) task.list("--skip", plan.skip, jsonString);
  if (plan.range) task.json("--range", fmt::format("{}", *plan.range));
  if (!plan.maps.empty()) task.list("--map", mapsOf(plan, run), jsonString);
  for (const auto& [name, value] : run.values) task.text(name, value);
  return checksum(task.done());
}

Words settingsOf(const Plan& plan, const PlannedRun& run) {
  Words settings;
  for (const auto& [param, pattern] : plan.settings) settings.push_back(param + "=" + filled(pattern, run.values));
  return settings;
}

Words mapsOf(const Plan& plan, const PlannedRun& run) {
  Words maps;
  for (const std::string& pattern : plan.maps) maps.push_back(filled(pattern, run.values));
  return maps;
}

Words checkingArguments(const Plan& plan, const PlannedRun& run, const fs::path& folder) {
  Words words;
  for (const std::string& file : plan.scenarioFiles) words.push_back(folder / file);
  for (const std::string& setting : settingsOf(plan, run)) words += {"--set", setting};
  for (const std::string& name : plan.only) words += {"--only", name};
  for (const std::string& name : plan.skip) words += {"--skip", name};
  for (const auto& [name, limit] : plan.limits) words += {"--max-" + name, limit};
  if (plan.range) words += {"--range", fmt::format("{}", *plan.range)};
  if (plan.strictEnd) words.emplace_back("--strict-end");
  return words;
}

Words watchArguments(const Plan& plan, const PlannedRun& run, const fs::path& folder) {
  Words words = checkingArguments(plan, run, folder);
  if (plan.sources > 1) words += {"--sources", std::to_string(plan.sources)};
  if (plan.untilFirstEnd) words.emplace_back("--until-first-end");
  // The recording has the new names, so nothing that reads it needs the mappings.
  for (const std::string& map : mapsOf(plan, run)) {
    words += {"--map", fs::path(plan.directory) / plan.mapFiles.at(map).front()};
  }
  return words;
}

Words commandOf(const Plan& plan, const PlannedRun& run, const fs::path& runFolder, const fs::path& termos) {
  Values values = run.values;
  values[kRunFolder] = runFolder;
  Words words;
  for (const std::string& pattern : plan.command) words.push_back(filled(pattern, values));
  std::string& program = words.front();
  if (program.find('/') == std::string::npos && !findProgram(program, plan.directory)) {
    program = findProgram(termos.parent_path() / program, plan.directory).value_or(program);
  }
  return words;
}

}  // namespace termos::campaign
