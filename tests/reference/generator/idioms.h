#pragma once

#include <string>

#include "generator/random.h"

namespace termos::reference {

/// The body of a scenario in one of the shapes that the planner treats specially. Free writing seldom hits them.
std::string writeIdiom(Random& random);

}  // namespace termos::reference
