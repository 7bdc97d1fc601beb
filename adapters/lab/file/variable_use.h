#pragma once

#include <set>
#include <string>

#include "lab/file/section.h"

namespace termos::lab {

using Names = std::set<std::string>;

/// The variables that the texts in this part of a file speak of. It may be missing.
Names variablesUsedIn(const toml::node* part);

/// Those that any program declares or speaks of.
Names variablesOfPrograms(const Settings& settings);

/// Adds those that the values of these speak of, and so on.
Names withIndirectUses(Names names, const Settings& settings);

/// Of the variables in a table that nothing uses, refuses one that looks misspelt, and warns of any other, which may be
/// meant for a program file that this run does not read.
void checkAreUsed(const toml::node* variables, const Names& used);

}  // namespace termos::lab
