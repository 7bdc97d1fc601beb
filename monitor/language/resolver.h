#pragma once

#include <vector>

#include "language/constants.h"
#include "language/scope.h"

namespace termos {

/// What the scenarios of one file share.
struct FileContext {
  const syntax::File& file;
  FileNames& names;
  ConstantFolder& folder;
  Reporter& reporter;
  std::vector<LinkRange> ranges;
  std::shared_ptr<const std::vector<StateRule>> rules;
};

/// Numbers the names, and refuses those that are unknown, defined twice or unused, and kinds that clash. A result with
/// errors is still fit for the checks: a refused role or label is kUnresolved, a refused expression is a missing
/// Constant, and an unknown configuration has no line.
Scenario resolveScenario(const syntax::Scenario& written, const FileContext& context);

/// Likewise, for the file's `on` rules.
std::vector<StateRule> resolveRules(const FileContext& context);

/// Likewise, for a waiver of this file. `scenario` is the one that it names.
Waiver resolveWaiver(const syntax::Waiver& written, const Scenario& scenario, const FileContext& context);

}  // namespace termos
