#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "checker/trace.h"
#include "language/syntax.h"

namespace termos::reference {

/// Scenario files, which the static checks may refuse, and a trace to check against all of them at once.
struct Case {
  std::vector<std::string> files;
  Trace trace;
};

Case generateCase(std::uint64_t seed);

/// Throws Error on a syntax error.
syntax::File parseText(const std::string& text);

}  // namespace termos::reference
