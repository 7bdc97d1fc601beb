#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "language/load.h"

namespace termos {

/// Which scenarios the user asks for.
struct ScenarioChoice {
  std::vector<std::string> places;    ///< Files, folders or names of shipped packs.
  std::vector<std::string> settings;  ///< PARAM=VALUE
  std::vector<std::string> only;      ///< Names or globs, as is `skip`.
  ScenarioLimits limits;
  bool mayBeEmpty = false;      ///< A file with no scenario is valid, but a run without one would check nothing.
  std::optional<double> range;  ///< --range
  std::vector<std::string> skip;
};

/// PARAM=VALUE as its two parts. Throws Error.
std::pair<std::string, std::string> splitSetting(const std::string& setting);
Overrides overridesOf(const std::vector<std::string>& settings);

/// The scenarios of a run, with all that is needed to load them again.
struct ScenarioSet {
  std::vector<SourceFile> files;
  std::vector<std::string> settings;
  std::vector<std::string> only;
  std::vector<Scenario> scenarios;
  std::size_t warnings = 0;  ///< Of the static checks.
  std::vector<UsedFile> used;
  std::vector<std::string> skip;
  std::vector<std::string> leftOut;  ///< The scenarios that `only` and `skip` removed.

  /// Of all that was read, which no output may replace.
  std::vector<std::string> paths() const;
};

/// "; did you mean x?", or else all the choices.
std::string hintAmong(const std::string& name, const std::vector<std::string>& known, std::string_view plural);

/// The files with this extension in and below a folder, but for hidden ones, such as editors' locks. Links to folders
/// are followed, each folder once. Throws Error.
std::vector<std::filesystem::path> filesInFolder(const std::filesystem::path& folder, std::string_view extension);

/// The file itself, or those with this extension in a folder or a shipped pack. Throws Error if there are none.
std::vector<std::filesystem::path> filesAt(const std::string& place, std::string_view extension);

/// Throws Error if a name or glob after --only or --skip matches none of the scenarios.
void checkScenarioGlobs(const std::vector<std::string>& only, const std::vector<std::string>& skip,
                        const std::vector<std::string>& names);

/// Each file once. Throws Error.
std::vector<SourceFile> readScenarioFiles(const ScenarioChoice& choice);

/// Reads used files from the disk, and knows the shipped packs.
UseFinder installedUseFinder();

/// Hears each error and warning of the static checks.
using DiagnosticSink = std::function<void(const Diagnostic&)>;

/// Throws Error if a scenario is refused.
ScenarioSet loadScenarioSet(const ScenarioChoice& choice, const DiagnosticSink& tell);

/// The same for text at hand, such as a recording's; `choice.places` is not looked at.
ScenarioSet loadScenarioSet(std::vector<SourceFile> files, UseFinder uses, const ScenarioChoice& choice,
                            const DiagnosticSink& tell);

}  // namespace termos
