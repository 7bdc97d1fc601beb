#pragma once

#include <string>

#include "generator/sequence.h"

namespace termos::reference {

/// A scenario's `once per`, `tolerate` and statements, one on each line, and each brace last or first on its line.
std::string writeStatements(Random& random, const WrittenSequence& sequence);

}  // namespace termos::reference
