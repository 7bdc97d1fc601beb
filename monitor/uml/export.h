#pragma once

#include <string>
#include <vector>

#include "language/load.h"

namespace termos::uml {

/// The text of an Eclipse UML2 model of a file that passes the static checks: its params and ranges, and the scenarios
/// with these names. Throws Error.
std::string exportModel(const SourceFile& file, const std::vector<std::string>& scenarios,
                        const Overrides& overrides = {});

}  // namespace termos::uml
