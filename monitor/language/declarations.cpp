#include "language/declarations.h"

#include "language/definitions.h"

namespace termos {

Declarations declarationsOf(const SourceFile& source, const Overrides& overrides, std::vector<UsedFile> used) {
  // The file was within the user's limits, whatever they were.
  const ScenarioLimits limits{.fileBytes = SIZE_MAX, .nesting = ScenarioLimits::kDeepestNesting};
  std::vector<Diagnostic> diagnostics;
  UseFinder finder(std::move(used));
  const syntax::File file = parseWithUses(source, diagnostics, limits, finder);
  Reporter reporter(*file.source, diagnostics);
  ConstantFolder folder(reporter);
  FileNames names = resolveNames(file, overrides, limits.nesting, folder, reporter, diagnostics);
  return {std::move(names.params), std::move(names.zones)};
}

}  // namespace termos
