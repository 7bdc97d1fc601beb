#pragma once

#include <map>
#include <string>

#include "lab/file/section.h"

namespace termos::lab {

/// A `[programs.NAME]` table, or the whole of a program's own file.
Program programIn(const toml::node& table);

/// The ready-made ones, by name.
std::map<std::string, Program> shippedPrograms();

}  // namespace termos::lab
