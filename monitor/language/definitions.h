#pragma once

#include <vector>

#include "language/constants.h"
#include "language/load.h"
#include "language/scope.h"

namespace termos {

/// A file's params, defines and zones, which may use each other in any order. What is wrong with the syntax of an
/// override goes to `diagnostics`.
FileNames resolveNames(const syntax::File& file, const Overrides& overrides, std::size_t nesting,
                       ConstantFolder& folder, Reporter& reporter, std::vector<Diagnostic>& diagnostics);

/// Shortest first.
std::vector<LinkRange> resolveRanges(const syntax::File& file, FileNames& names, ConstantFolder& folder,
                                     Reporter& reporter);

}  // namespace termos
