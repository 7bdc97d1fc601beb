#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "language/diagnostic.h"
#include "language/syntax.h"

namespace termos {

inline constexpr std::size_t kMaxScenarioFileBytes = 1 << 20;
/// Of blocks, brackets and operators together. Each operator of a chain such as `a + b + c` is a level.
inline constexpr std::size_t kMaxNesting = 256;

/// Adds the syntax errors to `diagnostics`. After one, a scenario may be left out of the tree, and a literal may be
/// missing. Spans count in the result's `source`, which has lost its byte-order mark.
syntax::File parse(SourceFile source, std::vector<Diagnostic>& diagnostics);

/// The whole of `source` as one expression, such as the value of a `--set`.
std::optional<syntax::Expression> parseExpression(const SourceFile& source, std::vector<Diagnostic>& diagnostics);

}  // namespace termos
