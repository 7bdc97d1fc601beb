#include "cli/launched_command.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <chrono>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <thread>

#include "core/error.h"

namespace termos {
namespace {

using namespace std::chrono_literals;

/// Every live process's children, by its id.
std::multimap<pid_t, pid_t> processTree() {
  std::multimap<pid_t, pid_t> children;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end; entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    pid_t id = 0;
    if (std::from_chars(name.data(), name.data() + name.size(), id).ec != std::errc()) continue;
    std::string line;  // "ID (NAME) STATE PARENT …", where the name may hold anything.
    std::getline(std::ifstream(entry->path() / "stat"), line, '\0');
    std::istringstream fields(line.substr(line.rfind(')') + 1));
    char state = 0;
    pid_t parent = 0;
    if (fields >> state >> parent && state != 'Z') children.emplace(parent, id);
  }
  return children;
}

std::vector<std::string> environmentWith(const std::string& endpoint) {
  std::vector<std::string> variables = {"TERMOS_ENDPOINT=" + endpoint};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "="));
    // The private endpoint takes no keys.
    if (name != "TERMOS_ENDPOINT" && name != "TERMOS_KEY" && name != "TERMOS_MONITOR_KEY")
      variables.emplace_back(*entry);
  }
  return variables;
}

std::vector<char*> pointersTo(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// Gives the new process's id, or minus the errno.
pid_t start(std::vector<std::string> words, std::vector<std::string> environment, bool outputToStandardError) {
  const std::vector<char*> arguments = pointersTo(words);
  const std::vector<char*> variables = pointersTo(environment);
  std::array<int, 2> report{};
  if (pipe2(report.data(), O_CLOEXEC) != 0) return -errno;
  const pid_t id = fork();
  if (id == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);  // For a monitor that is killed outright.
    if (outputToStandardError) dup2(STDERR_FILENO, STDOUT_FILENO);
    execvpe(arguments.front(), arguments.data(), variables.data());
    const int error = errno;
    _exit(write(report[1], &error, sizeof error) < 0 ? 126 : 127);
  }
  int error = id < 0 ? errno : 0;
  close(report[1]);
  if (read(report[0], &error, sizeof error) > 0) waitpid(id, nullptr, 0);
  close(report[0]);
  return error != 0 ? -error : id;
}

}  // namespace

LaunchedCommand::LaunchedCommand(const std::vector<std::string>& words, const std::string& endpoint,
                                 bool outputToStandardError) {
  inherited_ = running();
  std::signal(SIGCHLD, SIG_DFL);     // If it came to us ignored, the exit status would be lost.
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // What the command leaves behind stays among our descendants.
  id_ = start(words, environmentWith(endpoint), outputToStandardError);
  if (id_ < 0) throw Error(fmt::format("cannot start {}: {}", words.front(), std::generic_category().message(-id_)));
}

bool LaunchedCommand::exited() {
  int status = 0;
  if (exited_ || waitpid(id_, &status, WNOHANG) != id_) return exited_;
  if (WIFSIGNALED(status)) {
    failure_ = fmt::format("the command was ended by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
  } else if (WEXITSTATUS(status) != 0) {
    failure_ = fmt::format("the command exited with status {}", WEXITSTATUS(status));
  }
  return exited_ = true;
}

std::set<pid_t> LaunchedCommand::running() const {
  const std::multimap<pid_t, pid_t> children = processTree();
  std::set<pid_t> found;
  for (std::vector<pid_t> parents = {getpid()}; !parents.empty();) {
    const auto [first, last] = children.equal_range(parents.back());
    parents.pop_back();
    for (auto child = first; child != last; ++child) {
      if (!inherited_.contains(child->second) && found.insert(child->second).second) parents.push_back(child->second);
    }
  }
  return found;
}

void LaunchedCommand::terminate() {
  const auto start = std::chrono::steady_clock::now();
  std::set<pid_t> asked;
  for (std::set<pid_t> left = running(); !left.empty(); left = running()) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited > 5s) break;  // Another user's, or stuck in the kernel.
    for (const pid_t id : left) {
      if (waited > 2s) {
        kill(id, SIGKILL);
      } else if (asked.insert(id).second) {
        kill(id, SIGTERM);
        kill(id, SIGCONT);
      }
    }
    std::this_thread::sleep_for(10ms);
  }
  if (!exited_) waitpid(id_, nullptr, WNOHANG);
  exited_ = true;
}

}  // namespace termos
