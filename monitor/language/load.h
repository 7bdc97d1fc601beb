#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "language/diagnostic.h"
#include "language/limits.h"
#include "language/scenario.h"
#include "language/uses.h"

namespace termos {

/// `--set NAME=TEXT`, by name. The text is an expression, which replaces that param in every file that declares it.
using Overrides = std::map<std::string, std::string>;

/// That of the links which `--range` makes. A `link` event without a label has it too.
inline constexpr std::string_view kRangeLabel = "link";

/// What files are loaded with, beside their own text.
struct Surroundings {
  UseFinder uses;
  std::optional<double> range;  ///< `--range`, in metres: it makes the links of the files that declare no range.
  /// The files may be only some of those that a run loads, so a waiver of an unknown scenario is passed over.
  bool partial = false;
};

struct Param {
  std::string name;
  OwnedValue value;  ///< Missing if it was refused.
};

struct LoadedScenarios {
  std::vector<Param> params;
  std::vector<Scenario> scenarios;  ///< In the order of the files and their text; none if anything was refused.
  std::vector<Diagnostic> diagnostics;
  std::vector<UsedFile> used;

  bool refused() const { return hasErrors(diagnostics); }
};

/// Parses, resolves and checks. An override that names no param is passed over: compare with the result's `params`.
LoadedScenarios loadScenarios(std::vector<SourceFile> files, const Overrides& overrides = {},
                              const ScenarioLimits& limits = {}, Surroundings surroundings = {});

}  // namespace termos
