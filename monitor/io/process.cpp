#include "io/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>

#include "core/error.h"
#include "io/text.h"

namespace termos {
namespace {

std::optional<rlimit> inheritedDescriptorLimit;

std::vector<char*> pointersTo(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// In the forked child: turns it into the program. Returns only if that fails.
void become(char* const* arguments, char* const* variables, const ProcessSetup& setup) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (setup.ownGroup) setpgid(0, 0);
  dup2(setup.input, STDIN_FILENO);
  dup2(setup.output, STDOUT_FILENO);
  dup2(setup.errors, STDERR_FILENO);
  if (inheritedDescriptorLimit) setrlimit(RLIMIT_NOFILE, &*inheritedDescriptorLimit);
  if (setup.directory.empty() || chdir(setup.directory.c_str()) == 0) execvpe(arguments[0], arguments, variables);
}

std::string shellWord(std::string_view word) {
  constexpr std::string_view kHarmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./=:,+";
  if (!word.empty() && word.find_first_not_of(kHarmless) == std::string_view::npos) return std::string(word);
  const bool spelt = printable(word) != word;
  std::string quoted = spelt ? "$'" : "'";
  for (const char character : word) {
    const auto byte = static_cast<unsigned char>(character);
    if (spelt && (byte < ' ' || byte > '~' || byte == '\\' || byte == '\'')) {
      quoted += fmt::format("\\{:03o}", byte);
    } else {
      quoted += character == '\'' ? "'\\''" : std::string(1, character);
    }
  }
  return quoted + '\'';
}

}  // namespace

void raiseDescriptorLimit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  inheritedDescriptorLimit = limit;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

void reserveStandardStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

pid_t startProcess(std::vector<std::string> words, ProcessSetup setup) {
  const auto failure = [&](int error) {
    return Error(fmt::format("cannot start {}: {}", words.front(), std::generic_category().message(error)));
  };
  const std::vector<char*> arguments = pointersTo(words);
  const std::vector<char*> variables = setup.environment ? pointersTo(*setup.environment) : std::vector<char*>();
  std::signal(SIGCHLD, SIG_DFL);  // If it came to us ignored, the exit status would be lost.
  std::array<int, 2> report{};
  if (pipe2(report.data(), O_CLOEXEC) != 0) throw failure(errno);
  const pid_t id = fork();
  if (id == 0) {
    become(arguments.data(), setup.environment ? variables.data() : environ, setup);
    const int error = errno;
    _exit(write(report[1], &error, sizeof error) < 0 ? 126 : 127);
  }
  int error = id < 0 ? errno : 0;
  close(report[1]);
  if (read(report[0], &error, sizeof error) > 0) waitpid(id, nullptr, 0);
  close(report[0]);
  if (error != 0) throw failure(error);
  return id;
}

std::optional<std::string> exitFailure(std::string_view who, int status) {
  if (WIFSIGNALED(status))
    return fmt::format("{} was ended by signal {} ({})", who, WTERMSIG(status), strsignal(WTERMSIG(status)));
  if (WEXITSTATUS(status) != 0) return fmt::format("{} exited with status {}", who, WEXITSTATUS(status));
  return std::nullopt;
}

std::string shellCommand(std::span<const std::string> words) {
  std::string line;
  for (const std::string& word : words) line.append(line.empty() ? "" : " ").append(shellWord(word));
  return line;
}

}  // namespace termos
