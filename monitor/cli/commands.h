#pragma once

#include "cli/command.h"

namespace termos {

// Each is defined in the file of its name.
Command watchCommand();
Command replayCommand();
Command publishCommand();
Command convertCommand();
Command matchesCommand();
Command explainCommand();
Command lintCommand();
Command lspCommand();
Command drawCommand();
Command exportCommand();
Command importCommand();
Command reportCommand();
Command cutCommand();
Command infoCommand();
Command eventsCommand();
Command testCommand();
Command keysCommand();
Command demoCommand();
Command generateCommand();
Command campaignCommand();
Command shrinkCommand();

/// In the order of --help, which groups them by job.
inline std::vector<Command> allCommands() {
  std::vector<Command> all;
  const auto add = [&](const char* job, std::initializer_list<Command> commands) {
    for (const Command& command : commands) all.emplace_back(command).job = job;
  };
  add("Check a run", {demoCommand(), watchCommand(), replayCommand(), campaignCommand()});
  add("Find the cause of a violation", {reportCommand(), cutCommand(), shrinkCommand()});
  add("Work with traces", {infoCommand(), eventsCommand(), convertCommand(), publishCommand()});
  add("Write and test rules", {lintCommand(), explainCommand(), testCommand(), matchesCommand(), lspCommand()});
  add("Draw and exchange rules", {drawCommand(), exportCommand(), importCommand()});
  add("Set up", {keysCommand(), generateCommand()});
  return all;
}

}  // namespace termos
