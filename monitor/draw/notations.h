#pragma once

#include <string>
#include <string_view>

#include "draw/svg.h"

namespace termos {

/// A quoted DOT string that Graphviz shows as these lines.
std::string dotString(const Lines& lines);

/// Text in which PlantUML sees no markup, quotes or calls of its preprocessor.
std::string plantUmlText(std::string_view text);

}  // namespace termos
