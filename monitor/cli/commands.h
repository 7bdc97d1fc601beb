#pragma once

#include "cli/command.h"

namespace termos {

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
Command shrinkCommand();

/// In the order of --help.
inline std::vector<Command> allCommands() {
  return {demoCommand(), watchCommand(), replayCommand(), campaignCommand(), shrinkCommand(),  reportCommand(),
          cutCommand(),  lintCommand(),  drawCommand(),   matchesCommand(),  convertCommand(), publishCommand(),
          infoCommand(), keysCommand(),  exportCommand(), importCommand(),   generateCommand()};
}

}  // namespace termos
