#include <array>

#include "cli/commands.h"
#include "cli/interrupt.h"
#include "report/console.h"

int main(int argc, char** argv) {
  termos::startLog();
  termos::catchWriteSignals();
  const std::array commands = {
      termos::watchCommand(),    termos::replayCommand(), termos::publishCommand(), termos::convertCommand(),
      termos::matchesCommand(),  termos::lintCommand(),   termos::infoCommand(),    termos::keysCommand(),
      termos::demoCommand(),     termos::drawCommand(),   termos::reportCommand(),  termos::cutCommand(),
      termos::campaignCommand(), termos::exportCommand(), termos::importCommand(),
  };
  return static_cast<int>(termos::runCommandLine(commands, {argv + 1, argv + argc}));
}
