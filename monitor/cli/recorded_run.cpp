#include "cli/recorded_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/error.h"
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
void adoptNote(CutNote note, const std::vector<SourceFile>& files, CheckOptions& options) {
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
  const std::string flags = flagsAsWords(note.flags());
  if (!flags.empty() && !options.quiet) logNews("the trace is a cut, and brings the flags of its run: " + flags);
}

/// The flags of a recording's or a cut's run without which its verdicts may differ. Empty for other traces and pipes.
CutNote flagsOfRun(const std::string& path, const TraceOptions& reading) {
  std::error_code ignored;
  if (path == "-" || !std::filesystem::is_regular_file(path, ignored)) return {};
  try {
    const std::optional<RunSetup> setup = readRecordedSetup(path, reading);
    if (!setup) return readCutNote(path).value_or(CutNote());
    CutNote note{"", setup->parameters, setup->options};
    std::erase_if(note.options, [](const NamedText& one) { return one.name != "range" && one.name != "strict-end"; });
    return note;
  } catch (const Error&) {
    return {};  // The trace's reader will name the flaw.
  }
}

/// A flag that is given anew, with whatever value, is the user's choice and gets no warning.
void warnOfUnusedFlags(const CheckOptions& options, const TraceInput& traces, const ScenarioSet& set) {
  const Overrides overrides = overridesOf(options.scenarios.settings);
  const std::vector<NamedText> given = changedOptions(options);
  for (const std::string& path : traces.paths) {
    CutNote note = flagsOfRun(path, traces.options);
    const bool isCut = !note.scenario.empty();
    if (isCut && (traces.paths.size() == 1 || std::ranges::count(set.scenarios, note.scenario, &Scenario::name) == 0))
      continue;
    std::erase_if(note.parameters, [&](const NamedText& one) { return overrides.contains(one.name); });
    std::erase_if(note.options,
                  [&](const NamedText& one) { return std::ranges::count(given, one.name, &NamedText::name) > 0; });
    if (note.flags().empty()) continue;
    logWarning(fmt::format("{}: its run had {}, which is not used {}, so the verdicts may differ; give that again{}",
                           path, flagsAsWords(note.flags()),
                           traces.paths.size() == 1 ? "when a SCENARIO is named" : "when traces are merged",
                           traces.paths.size() == 1 ? ", or name no SCENARIO but files of waivers" : ""));
  }
}

bool holdsOnlyWaivers(const std::vector<SourceFile>& files, const ScenarioLimits& limits, UseFinder& uses) {
  bool waives = false;
  for (const SourceFile& file : files) {
    std::vector<Diagnostic> diagnostics;
    const syntax::File parsed = parseWithUses(file, diagnostics, limits, uses);
    if (!parsed.scenarios.empty()) return false;
    waives = waives || !parsed.waivers.empty();
  }
  return waives;
}

std::vector<UsedFile> usedFilesOf(const RunSetup& setup) {
  std::vector<UsedFile> used;
  used.reserve(setup.used.size());
  for (const RecordedUse& use : setup.used) used.push_back({use.user, use.written, {use.file.name, use.file.text}});
  return used;
}

/// A file of waivers that the run had too is replaced, so that a waiver which was removed from it since is gone.
void addWaivers(const std::vector<SourceFile>& files, const UseFinder& uses, const ScenarioLimits& limits,
                RunSetup& setup) {
  UseFinder recordedUses(usedFilesOf(setup));
  for (const SourceFile& file : files) {
    std::erase_if(setup.scenarios, [&](const NamedText& recorded) {
      return fileIdentity(recorded.name) == fileIdentity(file.path) &&
             holdsOnlyWaivers({SourceFile{recorded.name, recorded.text}}, limits, recordedUses);
    });
    std::erase_if(setup.used, [&](const RecordedUse& use) { return use.user == file.path; });
    setup.scenarios.push_back({file.path, file.text});
  }
  for (const UsedFile& use : uses.found())
    setup.used.push_back({use.user, use.written, {use.file.path, use.file.text}});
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
  return loadScenarioSet(std::move(files), UseFinder(usedFilesOf(setup)), choice, diagnosticPrinter(options.quiet));
}

ScenarioSet scenariosFor(CheckOptions& options, const TraceInput& traces) {
  ScenarioChoice& choice = options.scenarios;
  std::vector<SourceFile> files = choice.places.empty() ? std::vector<SourceFile>() : readScenarioFiles(choice);
  UseFinder uses = installedUseFinder();
  // A depth beyond the limit is refused when the files are loaded, and must not be parsed before.
  const bool mayParse = choice.limits.nesting <= ScenarioLimits::kDeepestNesting;
  if (traces.paths.size() == 1 && (files.empty() || (mayParse && holdsOnlyWaivers(files, choice.limits, uses)))) {
    std::optional<RunSetup> setup = readRecordedSetup(traces.paths.front(), traces.options);
    if (setup && !setup->scenarios.empty()) {
      addWaivers(files, uses, choice.limits, *setup);
      choice.places.clear();
      return repeatRun(*setup, options);
    }
  }
  if (files.empty()) files = readScenarioFiles(choice);  // This asks for a SCENARIO.
  if (const auto note = traces.paths.size() == 1 ? readCutNote(traces.paths.front()) : std::nullopt) {
    adoptNote(*note, files, options);
  }
  ScenarioSet set = loadScenarioSet(std::move(files), installedUseFinder(), choice, diagnosticPrinter(options.quiet));
  if (!options.quiet) warnOfUnusedFlags(options, traces, set);
  return set;
}

void adoptFlagsOfCut(CheckOptions& options, const TraceInput& traces) {
  if (const auto note = traces.paths.size() == 1 ? readCutNote(traces.paths.front()) : std::nullopt) {
    adoptNote(*note, readScenarioFiles(options.scenarios), options);
  }
}

void warnOfFlagsLostIn(const std::string& output, const TraceInput& traces) {
  for (const std::string& path : traces.paths) {
    const CutNote note = flagsOfRun(path, traces.options);
    const bool staysRecording = note.scenario.empty() && traces.paths.size() == 1 && output.ends_with(".mcap");
    if (staysRecording || note.flags().empty()) continue;
    logWarning(fmt::format("{}: its run had {}, which the output does not keep; give that when you check it", path,
                           flagsAsWords(note.flags())));
  }
}

std::string flagsAsWords(const std::vector<NamedText>& flags) {
  std::string words;
  for (const auto& [flag, value] : flags)
    words += (words.empty() ? "" : " ") + flag + (value.empty() ? "" : ' ' + value);
  return words;
}

}  // namespace termos
