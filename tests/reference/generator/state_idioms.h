#pragma once

#include <string>
#include <vector>

#include "generator/random.h"

namespace termos::reference {

struct StateIdiom {
  std::string preamble;  ///< Its defines, zones and rules.
  std::string body;      ///< Of its scenario.
};

/// Variations on one of the ways in which people use tables, paths, totals and places.
std::vector<StateIdiom> writeStateIdioms(Random& random, int count);

}  // namespace termos::reference
