#pragma once

#include <span>
#include <string>

#include "history/past.h"
#include "language/scenario.h"

namespace termos {

/// The attributes and rows that `on` rules have written at a node up to `time`, each with its last changes. No input
/// has them, so the rules are run again from its start. Throws Error if that is no longer kept.
std::string writtenJson(const std::string& node, Time time, std::span<const Scenario> scenarios, const Past& past,
                        const Symbols& symbols);

/// The names of the attributes, and of the tables, that the `on` rules of the scenario's file write.
std::string writtenNamesJson(const Scenario& scenario);

}  // namespace termos
