#include "cli/commands.h"
#include "cli/interrupt.h"
#include "report/console.h"

int main(int argc, char** argv) {
  termos::startLog();
  termos::catchWriteSignals();
  return static_cast<int>(termos::runCommandLine(termos::allCommands(), {argv + 1, argv + argc}));
}
