#pragma once

#include <string>
#include <vector>

#include "generator/random.h"
#include "language/syntax.h"

namespace termos::reference {

/// A file of waivers for some scenarios of these files.
std::string writeWaivers(Random& random, const std::vector<syntax::File>& files);

}  // namespace termos::reference
