#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "language/diagnostic.h"
#include "language/limits.h"
#include "language/scenario.h"

namespace termos {

/// The text of an expression by the name of the param that it replaces, in every file that declares one.
using Overrides = std::map<std::string, std::string>;

struct Param {
  std::string name;
  std::string file;
  OwnedValue value;  ///< Missing if it was refused.
  bool overridden = false;
};

struct LoadedScenarios {
  /// With the same overrides, these load to the same scenarios again.
  std::vector<std::shared_ptr<const SourceFile>> files;
  std::vector<Param> params;
  std::vector<Scenario> scenarios;  ///< In the order of the files and their text; none if anything was refused.
  std::vector<Diagnostic> diagnostics;

  bool refused() const { return hasErrors(diagnostics); }
};

/// Throws Error if the file cannot be read.
SourceFile readSourceFile(const std::filesystem::path& path, const ScenarioLimits& limits = {});

/// Parses, resolves and checks. An override that names no param is passed over: compare with the result's `params`.
LoadedScenarios loadScenarios(std::vector<SourceFile> files, const Overrides& overrides = {},
                              const ScenarioLimits& limits = {});

/// The scenarios of one text, without their warnings. Throws Error with the rendered diagnostics if it is refused.
std::vector<Scenario> loadScenarioText(std::string text, const Overrides& overrides = {});

}  // namespace termos
