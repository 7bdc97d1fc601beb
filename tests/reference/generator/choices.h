#pragma once

#include <string>
#include <string_view>

#include "generator/random.h"

namespace termos::reference {

/// The text with each `«x|y»` replaced by one of x and y. Choices may be nested.
std::string choose(Random& random, std::string_view text);

}  // namespace termos::reference
