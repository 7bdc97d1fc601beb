#include "cli/commands.h"
#include "cli/signals.h"
#include "io/process.h"
#include "report/console.h"

int main(int argc, char** argv) {
  termos::reserveStandardStreams();
  termos::raiseDescriptorLimit();
  termos::startLog();
  termos::catchWriteSignals();
  return static_cast<int>(termos::runCommandLine(termos::allCommands(), {argv + 1, argv + argc}));
}
