#pragma once

#include <vector>

#include "language/constants.h"
#include "language/scope.h"

namespace termos {

/// What the scenarios of one file share.
struct FileContext {
  std::shared_ptr<const SourceFile> source;
  const ParamValues& params;
  const std::vector<LinkRange>& ranges;
  ConstantFolder& folder;
  Reporter& reporter;
};

/// Numbers the names, and refuses those that are unknown, defined twice or unused, and kinds that clash. A result with
/// errors is still fit for the checks: a refused role or label is kUnresolved, a refused expression is a missing
/// Constant, and an unknown configuration has no line.
Scenario resolveScenario(const syntax::Scenario& written, const FileContext& context);

}  // namespace termos
