#pragma once

#include <functional>

#include "generator/generator.h"

namespace termos::reference {

/// Drops files, lines, blocks, patterns, events and fields for as long as the case still `fails`.
Case shrink(Case failing, const std::function<bool(const Case&)>& fails);

}  // namespace termos::reference
