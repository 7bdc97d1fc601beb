#include "session/launched_command.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <charconv>
#include <chrono>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <thread>
#include <utility>

#include "io/process.h"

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

}  // namespace

LaunchedCommand::LaunchedCommand(const std::vector<std::string>& words, const std::string& endpoint,
                                 bool outputToStandardError, Interrupted interrupted)
    : interrupted_(std::move(interrupted)) {
  inherited_ = running();
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // What the command leaves behind stays among our descendants.
  id_ = startProcess(words, {.environment = environmentWith(endpoint),
                             .output = outputToStandardError ? STDERR_FILENO : STDOUT_FILENO});
}

void LaunchedCommand::reap() {
  int status = 0;
  for (pid_t id = 0; (id = waitpid(-1, &status, WNOHANG)) > 0;) {
    if (id == id_ && !std::exchange(exited_, true) && status != 0) failure_ = {status};
  }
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
    if (waited > 5s) break;  // What is left belongs to another user, or is stuck in the kernel.
    for (const pid_t id : left) {
      if (waited > (interrupted_() ? 500ms : 2s)) {
        kill(id, SIGKILL);
      } else if (asked.insert(id).second) {
        kill(id, SIGTERM);
        kill(id, SIGCONT);
      }
    }
    std::this_thread::sleep_for(10ms);
  }
  exited_ = true;
  reap();
}

}  // namespace termos
