#include "session/scenario_set.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "core/error.h"
#include "io/glob.h"
#include "io/text.h"
#include "language/load.h"
#include "language/suggest.h"
#include "session/installation.h"

namespace termos {
namespace {

namespace fs = std::filesystem;

void checkOverrides(const Overrides& overrides, const std::vector<Param>& params) {
  std::set<std::string> declared;
  for (const Param& param : params) declared.insert(param.name);
  for (const auto& [name, value] : overrides) {
    if (declared.contains(name)) continue;
    throw Error(fmt::format("--set {}: no scenario file declares this param{}", name,
                            hintAmong(name, {declared.begin(), declared.end()}, "params")));
  }
}

/// Gives the names of the others.
std::vector<std::string> keepChosen(const ScenarioChoice& choice, std::vector<Scenario>& scenarios) {
  std::vector<std::string> names(scenarios.size());
  std::ranges::transform(scenarios, names.begin(), &Scenario::name);
  checkScenarioGlobs(choice.only, choice.skip, names);
  const auto isKept = [&](const std::string& name) { return isChosen(name, choice.only, choice.skip); };
  std::erase_if(scenarios, [&](const Scenario& scenario) { return !isKept(scenario.name); });
  std::erase_if(names, isKept);
  if (scenarios.empty() && !names.empty()) throw Error("--skip leaves no scenario");
  return names;
}

}  // namespace

std::string hintAmong(const std::string& name, const std::vector<std::string>& known, std::string_view plural) {
  if (const std::optional<std::string> meant = likelyMeant(name, known))
    return fmt::format("; did you mean {}?", *meant);
  return known.empty() ? "" : fmt::format("; the {} are {}", plural, fmt::join(known, ", "));
}

std::vector<fs::path> filesInFolder(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> files;
  try {
    std::set<fs::path> entered = {fs::canonical(folder)};
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink);
         entry != fs::end(entry); ++entry) {
      if (entry->path().filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (entry->is_directory()) {
        if (!entered.insert(fs::canonical(entry->path())).second) entry.disable_recursion_pending();
      } else if (entry->path().extension() == extension) {
        files.push_back(entry->path());
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("{}: cannot read: {}", folder.string(), error.code().message()));
  }
  std::ranges::sort(files);
  return files;
}

/// A folder of scenarios outranks a pack of its name, but a simulator or an output folder called `aodv` does not.
std::vector<fs::path> filesAt(const std::string& place, std::string_view extension) {
  std::error_code ignored;
  const std::vector<std::string> packs = packNames();
  const bool isPack = std::ranges::count(packs, place) > 0;
  if (fs::is_directory(place, ignored)) {
    std::vector<fs::path> files = filesInFolder(place, extension);
    if (!files.empty()) return files;
    if (!isPack) throw Error(fmt::format("{}: the folder has no {} file", place, extension));
  }
  if (isPack) {
    std::vector<fs::path> files = filesInFolder(dataFolder() / "scenarios" / place, extension);
    if (files.empty()) throw Error(fmt::format("{}: the pack has no {} file", place, extension));
    return files;
  }
  if (fs::exists(place, ignored) || place.find_first_of("/.") != std::string::npos) return {place};
  throw Error(fmt::format("{}: no such file, folder or pack{}", place, hintAmong(place, packs, "packs")));
}

void checkScenarioGlobs(const std::vector<std::string>& only, const std::vector<std::string>& skip,
                        const std::vector<std::string>& names) {
  for (const auto& [flag, globs] : {std::pair("--only", &only), {"--skip", &skip}}) {
    for (const std::string& glob : *globs) {
      if (globMatchesAny(glob, names)) continue;
      const std::string hint = glob.find(',') == std::string::npos ? hintAmong(glob, names, "scenarios")
                                                                   : fmt::format("; repeat {} for each name", flag);
      throw Error(fmt::format("{} {}: there is no such scenario{}", flag, glob, hint));
    }
  }
}

std::pair<std::string, std::string> splitSetting(const std::string& setting) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string::npos || equals == 0) {
    throw Error(fmt::format("--set {}: write PARAM=VALUE, such as T=500ms", setting));
  }
  return {setting.substr(0, setting.find_last_not_of(' ', equals - 1) + 1), setting.substr(equals + 1)};
}

Overrides overridesOf(const std::vector<std::string>& settings) {
  Overrides overrides;
  for (const std::string& setting : settings) {
    const auto [name, value] = splitSetting(setting);
    overrides[name] = value;
  }
  return overrides;
}

std::vector<std::string> ScenarioSet::paths() const {
  std::vector<std::string> all;
  for (const SourceFile& file : files) all.push_back(file.path);
  for (const UsedFile& use : used) all.push_back(use.file.path);
  return all;
}

UseFinder installedUseFinder() { return UseFinder(dataFolder() / "scenarios"); }

std::vector<SourceFile> readScenarioFiles(const ScenarioChoice& choice) {
  if (choice.places.empty()) {
    throw Error(fmt::format("name at least one SCENARIO: a .termos file, a folder of them, or a pack ({})",
                            fmt::join(packNames(), ", ")));
  }
  std::vector<SourceFile> files;
  std::set<fs::path> seen;
  for (const std::string& place : choice.places) {
    for (const fs::path& path : filesAt(place, ".termos")) {
      std::error_code error;
      const fs::path identity = fs::canonical(path, error);
      if (error || seen.insert(identity).second) files.push_back(readSourceFile(path, choice.limits));
    }
  }
  return files;
}

ScenarioSet loadScenarioSet(const ScenarioChoice& choice, const DiagnosticSink& tell) {
  return loadScenarioSet(readScenarioFiles(choice), installedUseFinder(), choice, tell);
}

ScenarioSet loadScenarioSet(std::vector<SourceFile> files, UseFinder uses, const ScenarioChoice& choice,
                            const DiagnosticSink& tell) {
  const Overrides overrides = overridesOf(choice.settings);
  LoadedScenarios loaded = loadScenarios(files, overrides, choice.limits, {std::move(uses), choice.range});
  std::size_t errors = 0;
  for (const Diagnostic& diagnostic : loaded.diagnostics) {
    errors += diagnostic.severity == Severity::Error ? 1 : 0;
    tell(diagnostic);
  }
  if (errors > 0) throw Error("the scenarios were refused, with " + counted(errors, "error"));
  checkOverrides(overrides, loaded.params);
  if (loaded.scenarios.empty() && !choice.mayBeEmpty) {
    throw Error(fmt::format("{}: there is no scenario in it", files.size() == 1 ? files.front().path : "the input"));
  }
  std::vector<std::string> leftOut = keepChosen(choice, loaded.scenarios);
  return {std::move(files),          choice.settings,        choice.only, std::move(loaded.scenarios),
          loaded.diagnostics.size(), std::move(loaded.used), choice.skip, std::move(leftOut)};
}

}  // namespace termos
