#pragma once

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
  std::vector<std::string> only;
  ScenarioLimits limits;
  bool mayBeEmpty = false;      ///< A file with no scenario is valid, but a run without one would check nothing.
  std::optional<double> range;  ///< --range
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

  /// Of all that was read, which no output may replace.
  std::vector<std::string> paths() const;
};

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
