#pragma once

#include <span>
#include <string>

#include "dashboard/excerpt.h"
#include "dashboard/shelf.h"
#include "language/scenario.h"

namespace termos {

/// A line of the page's list.
std::string entryJson(const KeptVerdict& kept, const Symbols& symbols);

/// All that the page shows of one verdict. The words of `cutCommand`, if any, begin the command that cuts it out.
std::string analysisJson(const KeptVerdict& kept, const Excerpt& excerpt, std::span<const Scenario> scenarios,
                         const Symbols& symbols, std::span<const std::string> cutCommand);

}  // namespace termos
