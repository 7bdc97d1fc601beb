#pragma once

#include <string>
#include <vector>

#include "language/load.h"

namespace termos::uml {

/// The text of an Eclipse UML2 model of a file that passes the static checks: its declarations, those of the files
/// that it uses, and its scenarios and waivers with these scenario names. Throws Error.
std::string exportModel(const SourceFile& file, const std::vector<std::string>& scenarios,
                        const Overrides& overrides = {}, Surroundings surroundings = {});

}  // namespace termos::uml
