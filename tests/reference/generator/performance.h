#pragma once

#include <vector>

#include "generator/world.h"
#include "language/syntax.h"

namespace termos::reference {

/// Events that share an instant.
struct Beat {
  std::vector<Event> events;
  bool later = false;  ///< It wants a new instant.
};

/// Some nodes acting out a scenario, roughly. Noise alone would seldom get through a long sequence or to an `assert`.
std::vector<Beat> perform(Random& random, World& world, const syntax::File& file, const syntax::Scenario& scenario);

}  // namespace termos::reference
