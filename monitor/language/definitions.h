#pragma once

#include <vector>

#include "language/constants.h"
#include "language/load.h"
#include "language/scope.h"

namespace termos {

/// The values of a file's params, which may use each other in any order. A refused one has a missing value. What is
/// wrong with an override goes to `diagnostics`.
ParamValues resolveParams(const syntax::File& file, const Overrides& overrides, Reporter& reporter,
                          std::vector<Diagnostic>& diagnostics);

/// Shortest first.
std::vector<LinkRange> resolveRanges(const syntax::File& file, const ParamValues& params, ConstantFolder& folder,
                                     Reporter& reporter);

}  // namespace termos
