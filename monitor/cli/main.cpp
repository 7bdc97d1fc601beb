#include <array>

#include "cli/commands.h"
#include "cli/interrupt.h"
#include "report/console.h"

int main(int argc, char** argv) {
  termos::startLog();
  termos::catchWriteSignals();
  const std::array commands = {
      termos::replayCommand(),
      termos::convertCommand(),
      termos::matchesCommand(),
      termos::lintCommand(),
  };
  return static_cast<int>(termos::runCommandLine(commands, {argv + 1, argv + argc}));
}
