#pragma once

#include "cli/command.h"

namespace termos {

// Each is defined in the file of its name, and listed in main.cpp.
Command replayCommand();
Command convertCommand();
Command matchesCommand();
Command lintCommand();

}  // namespace termos
