#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "generator/expressions.h"

namespace termos::reference {

/// What the statements must know of a place in the configuration sequence.
struct WrittenStage {
  std::string configuration;
  std::string gap;  ///< Of the `change` that leads here; may be empty.
  Visible visible;
  std::set<std::pair<std::string, std::string>> unlinked;  ///< Both ways round.
};

struct WrittenSequence {
  std::vector<std::string> roles;
  std::string text;  ///< The `roles` and the `config`s, with a constraint on each line.
  std::vector<WrittenStage> stages;
};

WrittenSequence writeSequence(Random& random, const Vocabulary* vocabulary);

}  // namespace termos::reference
