#pragma once

#include "cli/command.h"

namespace termos {

/// In the order of --help.
std::vector<Command> allCommands();

// Each is defined in the file of its name.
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
Command generateCommand();
Command campaignCommand();

}  // namespace termos
