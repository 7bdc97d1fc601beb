#pragma once

#include <string>

#include "generator/random.h"
#include "generator/vocabulary.h"

namespace termos::reference {

Vocabulary makeVocabulary(Random& random);

/// A file's zones, defines and `on` rules, one on each line.
std::string writePreamble(Random& random, const Vocabulary& vocabulary);

/// A define that hides one of the built-in functions that the file calls, or nothing.
std::string writeHider(Random& random, const std::string& file);

}  // namespace termos::reference
