#pragma once

#include <sys/types.h>
#include <unistd.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace termos {

struct ProcessSetup {
  std::optional<std::vector<std::string>> environment;  ///< NAME=VALUE, in place of ours.
  std::string directory;                                ///< If not ours.
  int input = STDIN_FILENO;
  int output = STDOUT_FILENO;
  int errors = STDERR_FILENO;
  bool ownGroup = false;  ///< Then a terminal's Ctrl-C does not reach it.
};

/// Each live source takes a descriptor, and the usual soft limit is 1,024. The processes that this one starts get that
/// limit back, because a program that uses select() depends on it.
void raiseDescriptorLimit();

/// Fills the place of a closed standard input, output or error with a descriptor that fails in the same way. Otherwise
/// the next file to be opened would take its number, and get what is meant for the terminal.
void reserveStandardStreams();

/// No shell reads the words. The process gets SIGTERM if this one is killed. Throws Error.
pid_t startProcess(std::vector<std::string> words, ProcessSetup setup);

/// "WHO exited with status 1" or "WHO was ended by signal …", unless waitpid's status says that all went well.
std::optional<std::string> exitFailure(std::string_view who, int status);

/// One printable line that a shell reads as exactly these words.
std::string shellCommand(std::span<const std::string> words);

}  // namespace termos
