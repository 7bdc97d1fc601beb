#include "cli/recorded_run.h"

#include <algorithm>

#include "inspect/cut_file.h"
#include "report/terminal.h"
#include "traces/open_trace.h"

namespace termos {
namespace {

std::vector<Option> recordedOptions(CheckOptions& options) {
  Command table{.options = checkingOptions(options)};
  table.add(scenarioLimitOptions(options.scenarios.limits));
  table.add({rangeOption(options.scenarios)});
  return table.options;
}

/// The recorded options that are not at their defaults.
std::vector<NamedText> changedOptions(CheckOptions options) {
  CheckOptions defaults;
  const std::vector<Option> table = recordedOptions(options);
  const std::vector<Option> defaultTable = recordedOptions(defaults);
  std::vector<NamedText> changed;
  for (std::size_t i = 0; i < table.size(); ++i) {
    if (table[i].values() == defaultTable[i].values()) continue;
    for (const std::string& value : table[i].values()) changed.push_back({table[i].names.substr(2), value});
  }
  return changed;
}

/// Adds the flags that a cut was made with, if its scenario is among these and they were not given anew.
void adoptFlagsOfCut(CutNote note, const std::vector<SourceFile>& files, CheckOptions& options) {
  ScenarioChoice& choice = options.scenarios;
  Overrides overrides = overridesOf(choice.settings);
  std::erase_if(note.parameters, [&](const NamedText& one) { return !overrides.emplace(one.name, one.text).second; });
  const std::vector<NamedText> given = changedOptions(options);
  const std::vector<Option> table = recordedOptions(options);
  const auto optionFor = [&](const NamedText& one) {
    return std::ranges::find(table, "--" + one.name, &Option::names);
  };
  std::erase_if(note.options, [&](const NamedText& one) {
    return optionFor(one) == table.end() || std::ranges::count(given, one.name, &NamedText::name) > 0;
  });
  const LoadedScenarios loaded = loadScenarios(files, overrides, choice.limits, {installedUseFinder(), choice.range});
  if (std::ranges::count(loaded.scenarios, note.scenario, &Scenario::name) == 0) return;
  std::erase_if(note.parameters,
                [&](const NamedText& one) { return std::ranges::count(loaded.params, one.name, &Param::name) == 0; });

  for (const NamedText& parameter : note.parameters) choice.settings.push_back(parameter.name + "=" + parameter.text);
  for (const NamedText& option : note.options) optionFor(option)->assign(option.text);
  std::string flags;
  for (const auto& [flag, value] : note.flags()) flags += ' ' + flag + (value.empty() ? "" : ' ' + value);
  if (!flags.empty() && !options.quiet) logNews("the trace is a cut, and brings the flags of its run:" + flags);
}

}  // namespace

RunSetup describeRun(const CheckOptions& options, const ScenarioSet& scenarios) {
  RunSetup setup{.options = changedOptions(options)};
  for (const SourceFile& file : scenarios.files) setup.scenarios.push_back({file.path, file.text});
  for (const UsedFile& use : scenarios.used)
    setup.used.push_back({use.user, use.written, {use.file.path, use.file.text}});
  for (const std::string& setting : scenarios.settings) {
    const auto [name, value] = splitSetting(setting);
    setup.parameters.push_back({name, value});
  }
  for (const std::string& name : scenarios.only) setup.options.push_back({"only", name});
  for (const std::string& name : scenarios.skip) setup.options.push_back({"skip", name});
  return setup;
}

ScenarioSet repeatRun(const RunSetup& setup, CheckOptions& options) {
  ScenarioChoice choice = options.scenarios;
  const std::vector<NamedText> given = changedOptions(options);
  const std::vector<Option> table = recordedOptions(options);
  for (const NamedText& recorded : setup.options) {
    const auto option = std::ranges::find(table, "--" + recorded.name, &Option::names);
    if (recorded.name == "only" || recorded.name == "skip") {
      // A new --only chooses afresh, even a scenario that the run had skipped.
      if (options.scenarios.only.empty())
        (recorded.name == "only" ? choice.only : choice.skip).push_back(recorded.text);
    } else if (option == table.end()) {
      logWarning("the recorded run had --" + recorded.name + ", which this version does not know");
    } else if (std::ranges::count(given, recorded.name, &NamedText::name) == 0) {
      option->assign(recorded.text);
    }
  }
  choice.limits = options.scenarios.limits;
  choice.range = options.scenarios.range;
  choice.settings.clear();
  for (const NamedText& parameter : setup.parameters) choice.settings.push_back(parameter.name + "=" + parameter.text);
  choice.settings.insert(choice.settings.end(), options.scenarios.settings.begin(), options.scenarios.settings.end());

  std::vector<SourceFile> files;
  files.reserve(setup.scenarios.size());
  for (const NamedText& file : setup.scenarios) files.push_back({file.name, file.text});
  std::vector<UsedFile> used;
  used.reserve(setup.used.size());
  for (const RecordedUse& use : setup.used) used.push_back({use.user, use.written, {use.file.name, use.file.text}});
  return loadScenarioSet(std::move(files), UseFinder(std::move(used)), choice, diagnosticPrinter(options.quiet));
}

ScenarioSet scenariosFor(CheckOptions& options, const TraceInput& traces) {
  if (options.scenarios.places.empty() && traces.paths.size() == 1) {
    const std::optional<RunSetup> setup = readRecordedSetup(traces.paths.front(), traces.options);
    if (setup && !setup->scenarios.empty()) return repeatRun(*setup, options);
  }
  std::vector<SourceFile> files = readScenarioFiles(options.scenarios);
  if (const auto note = traces.paths.size() == 1 ? readCutNote(traces.paths.front()) : std::nullopt) {
    adoptFlagsOfCut(*note, files, options);
  }
  return loadScenarioSet(std::move(files), installedUseFinder(), options.scenarios, diagnosticPrinter(options.quiet));
}

}  // namespace termos
