#include "cli/commands.h"

namespace termos {

std::vector<Command> allCommands() {
  return {demoCommand(), watchCommand(),  replayCommand(),  campaignCommand(), reportCommand(),  cutCommand(),
          lintCommand(), drawCommand(),   matchesCommand(), convertCommand(),  publishCommand(), infoCommand(),
          keysCommand(), exportCommand(), importCommand(),  generateCommand()};
}

}  // namespace termos
