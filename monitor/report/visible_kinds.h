#pragma once

#include "language/kinds.h"
#include "language/scenario.h"

namespace termos {

/// The kinds of value that the expression can have, as far as its own text shows.
Kinds visibleKinds(const Expression& expression);

}  // namespace termos
