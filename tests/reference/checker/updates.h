#pragma once

#include <vector>

#include "checker/declarations.h"

namespace termos::reference {

/// The `updates` events of the `watched` names, in their order: every difference between two topologies.
std::vector<Event> updatesBetween(const Topology& before, const Topology& after, const Names& watched,
                                  Nanoseconds time);

}  // namespace termos::reference
