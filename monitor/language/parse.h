#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "language/diagnostic.h"
#include "language/limits.h"
#include "language/reporter.h"
#include "language/syntax.h"

namespace termos {

/// Adds the syntax errors to `diagnostics`. After one, a scenario may be left out of the tree, and a literal may be
/// missing, as may a define's parameters and a zone's corners. Spans count in the result's `source`, which has lost its
/// byte-order mark.
syntax::File parse(SourceFile source, std::vector<Diagnostic>& diagnostics, const ScenarioLimits& limits = {},
                   Origin origin = Origin::Own);

/// The whole of `source` as one expression, such as the value of a `--set`.
std::optional<syntax::Expression> parseExpression(const SourceFile& source, std::vector<Diagnostic>& diagnostics,
                                                  Origin origin = Origin::Own);

}  // namespace termos
