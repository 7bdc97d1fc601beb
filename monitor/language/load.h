#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "language/diagnostic.h"
#include "language/limits.h"
#include "language/scenario.h"

namespace termos {

/// `--set NAME=TEXT`, by name. The text is an expression, which replaces that param in every file that declares it.
using Overrides = std::map<std::string, std::string>;

struct Param {
  std::string name;
  OwnedValue value;  ///< Missing if it was refused.
};

struct LoadedScenarios {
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

}  // namespace termos
