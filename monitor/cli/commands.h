#pragma once

#include "cli/command.h"

namespace termos {

// Each is defined in the file of its name, and listed in main.cpp.
Command watchCommand();
Command replayCommand();
Command publishCommand();
Command convertCommand();
Command matchesCommand();
Command lintCommand();
Command drawCommand();
Command exportCommand();
Command importCommand();
Command reportCommand();
Command cutCommand();
Command infoCommand();
Command keysCommand();
Command demoCommand();
Command campaignCommand();

}  // namespace termos
